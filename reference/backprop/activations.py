"""Activation functions and their derivatives, accurate for every finite input."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_array


def sigmoid(z: ArrayLike) -> Floats:
    """1 / (1 + exp(−z)), entry by entry.

    >>> sigmoid([-1000, 0, 1000]).tolist()
    [0.0, 0.5, 1.0]
    """
    z = as_array(z, "z")
    small: Floats = np.exp(-np.abs(z))  # never overflows
    numerator: Floats = np.where(z >= 0, 1, small)
    return numerator / (1 + small)


def sigmoid_derivative(z: ArrayLike) -> Floats:
    """σ(z)(1 − σ(z)), in a form that keeps its digits where σ(z) rounds to 1.

    >>> sigmoid_derivative([0, 40]).round(20).tolist()
    [0.25, 4.25e-18]
    """
    small: Floats = np.exp(-np.abs(as_array(z, "z")))
    return small / (1 + small) ** 2


def tanh(z: ArrayLike) -> Floats:
    """The sigmoid, stretched to run from −1 to 1.

    >>> tanh([-1000, 0, 1000]).tolist()
    [-1.0, 0.0, 1.0]
    """
    return np.tanh(as_array(z, "z"))


def tanh_derivative(z: ArrayLike) -> Floats:
    """1 − tanh²(z), in a form that keeps its digits where tanh(z) rounds to ±1.

    >>> tanh_derivative([0, 1000]).tolist()
    [1.0, 0.0]
    """
    small: Floats = np.exp(-np.abs(as_array(z, "z")))
    return (2 * small / (1 + small**2)) ** 2


def relu(z: ArrayLike) -> Floats:
    """max(z, 0), entry by entry.

    >>> relu([-2, 3]).tolist()
    [0.0, 3.0]
    """
    return np.maximum(as_array(z, "z"), 0)


def relu_derivative(z: ArrayLike) -> Floats:
    """1 where z > 0, and 0 elsewhere: by convention, at the kink too.

    >>> relu_derivative([-2, 0, 3]).tolist()
    [0.0, 0.0, 1.0]
    """
    return np.heaviside(as_array(z, "z"), 0)


def log_softmax(Z: ArrayLike) -> Floats:
    """The logarithm of `softmax`, accurate even where the probability itself rounds to 0.

    >>> log_softmax([0, 1000]).tolist()
    [-1000.0, 0.0]
    """
    Z = as_array(Z, "Z")
    if not Z.ndim or not Z.size:
        raise ValueError(f"Z must hold a score for each class, but has shape {Z.shape}")
    shifted = Z - Z.max(axis=-1, keepdims=True)  # changes nothing, but exp cannot overflow
    logarithms: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return logarithms


def softmax(Z: ArrayLike) -> Floats:
    """Turn a vector of scores, or each row of a matrix, into probabilities ∝ exp(score).

    >>> softmax([[10_000, 10_000], [0, -10_000]]).tolist()
    [[0.5, 0.5], [1.0, 0.0]]
    """
    return np.exp(log_softmax(Z))


class Activation(NamedTuple):
    value: Callable[[Floats], Floats]
    derivative: Callable[[Floats], Floats]


ACTIVATIONS = {
    "identity": Activation(np.copy, np.ones_like),
    "sigmoid": Activation(sigmoid, sigmoid_derivative),
    "tanh": Activation(tanh, tanh_derivative),
    "relu": Activation(relu, relu_derivative),
}
