"""Worked examples for the laws: Matt Mazur's network, XOR, and backpropagation with known bugs."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from lemmata.reference.arrays import Floats
from lemmata.reference.backprop import numeric
from lemmata.reference.backprop.losses import squared_error
from lemmata.reference.backprop.numeric import Gradients, Layer
from lemmata.reference.kit.laws import published

XOR_INPUTS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
XOR_TARGETS = np.array([[0.0], [1], [1], [0]])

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


def flattened(slopes: Gradients) -> Floats:
    """In the order of `parameters_of`."""
    return np.concatenate([array.ravel() for pair in zip(slopes.dW, slopes.db) for array in pair])


def xor_start() -> list[Layer]:
    """Fixed weights with no pattern, the same for every version of NumPy."""
    hidden = Layer([[0.9, -1.3], [-1.1, 0.7], [1.4, 1.2], [-0.6, -1.5]], [0.3, -0.4, -0.5, 0.6])
    return [hidden, Layer([[0.8, 0.5, -0.3, -0.9]], [0.1])]


def solves_xor(network: list[Layer]) -> bool:
    return bool((np.abs(numeric.predict(network, XOR_INPUTS) - XOR_TARGETS) < 0.25).all())


def trained_on_xor(bug: str | None, eta: float = 8, epochs: int = 1500) -> list[Layer]:
    parameters = parameters_of(xor_start())
    for _ in range(epochs):
        slopes = faulty_gradients(bug, parameters, XOR_INPUTS, XOR_TARGETS, eta)
        parameters = [value - eta * slope for value, slope in zip(parameters, slopes)]
    W1, b1, W2, b2 = parameters
    return [Layer(W1, b1), Layer(W2, b2)]


def mazur_network(inputs: Mapping[str, Any]) -> list[Layer]:
    return [Layer(inputs[f"W_{name}"], [inputs[f"b_{name}"]] * 2) for name in ("hidden", "out")]


def mazur_result(network: list[Layer], inputs: Mapping[str, Any]) -> dict[str, Any]:
    outputs = numeric.predict(network, [inputs["x"]])
    return {"o": outputs[0], "E": squared_error(outputs, [inputs["target"]]).value}


@cache
def mazur_after(steps: int, bug: str | None = None) -> dict[str, Any]:
    """The outputs `o` and error `E` after training as he does, with the biases held fixed."""
    inputs = published("mazur-forward")["inputs"]
    X, T, eta = np.array([inputs["x"]]), np.array([inputs["target"]]), inputs["eta"]
    W1, b1, W2, b2 = parameters_of(mazur_network(inputs))
    for _ in range(steps):
        dW1, _, dW2, _ = (
            faulty_gradients(bug, [W1, b1, W2, b2], X, T, eta)
            if bug
            else numeric.backprop(W1, b1, W2, b2, X[0], T[0])
        )
        W1, W2 = W1 - eta * dW1, W2 - eta * dW2
    return mazur_result([Layer(W1, b1), Layer(W2, b2)], inputs)


def mazur_printed(figure: str, name: str, steps: int, weights: str) -> bool:
    """Does propagating through the "old" or the "updated" weights give the value he printed?"""
    entry = published(figure)
    result = mazur_after(steps, {"old": None, "updated": "updated weights"}[weights])
    return np.allclose(result[name], entry["expected"][name], rtol=0, atol=entry["tolerance"])
