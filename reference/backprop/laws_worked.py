"""For the laws and exercises: backpropagation with known bugs, and XOR as a test of it."""

from collections.abc import Iterable

import numpy as np

from lemmata.reference.arrays import Floats
from lemmata.reference.backprop import numeric
from lemmata.reference.backprop.numeric import Layer

XOR_INPUTS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
XOR_TARGETS = np.array([[0.0], [1], [1], [0]])
XOR_ETA = 8

XOR_BUGS = (
    "no output slope",
    "sigmoid applied twice",
    "updated weights",
    "hidden biases left out",
)


def faulty_gradients(
    bug: str | None, parameters: list[Floats], X: Floats, T: Floats, eta: float
) -> list[Floats]:
    """The gradients for [W1, b1, W2, b2] of a sigmoid network, as a program with a bug has them."""

    def sigmoid(z: Floats) -> Floats:
        odds: Floats = np.exp(-z)
        return 1 / (1 + odds)

    def slope(output: Floats) -> Floats:
        output = sigmoid(output) if bug == "sigmoid applied twice" else output
        return output * (1 - output)

    W1, b1, W2, b2 = parameters
    H = sigmoid(X @ W1.T + b1)
    Y = sigmoid(H @ W2.T + b2)
    delta2 = (Y - T) / len(X) * (1 if bug == "no output slope" else slope(Y))
    dW2 = delta2.T @ H
    delta1 = delta2 @ (W2 - eta * dW2 if bug == "updated weights" else W2) * slope(H)
    db1 = delta1.sum(axis=0) * (bug != "hidden biases left out")
    return [delta1.T @ X, db1, dW2, delta2.sum(axis=0)]


def parameters_of(network: list[Layer]) -> list[Floats]:
    return [array for layer in network for array in (layer.W, layer.b)]


def flattened(arrays: Iterable[Floats]) -> Floats:
    return np.concatenate([array.ravel() for array in arrays])


def xor_start() -> list[Layer]:
    """Fixed weights with no pattern, the same for every version of NumPy."""
    hidden = Layer([[0.9, -1.3], [-1.1, 0.7], [1.4, 1.2], [-0.6, -1.5]], [0.3, -0.4, -0.5, 0.6])
    return [hidden, Layer([[0.8, 0.5, -0.3, -0.9]], [0.1])]


def solves_xor(network: list[Layer]) -> bool:
    return bool((np.abs(numeric.predict(network, XOR_INPUTS) - XOR_TARGETS) < 0.25).all())


def trained_on_xor(bug: str | None) -> list[Layer]:
    parameters = parameters_of(xor_start())
    for _ in range(1500):
        slopes = faulty_gradients(bug, parameters, XOR_INPUTS, XOR_TARGETS, XOR_ETA)
        parameters = [value - XOR_ETA * slope for value, slope in zip(parameters, slopes)]
    W1, b1, W2, b2 = parameters
    return [Layer(W1, b1), Layer(W2, b2)]
