"""Losses, averaged over rows. Each comes with its gradient with respect to its first argument."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_matrix
from lemmata.reference.backprop.activations import log_softmax, sigmoid


class Loss(NamedTuple):
    value: float
    gradient: Floats


def _paired(outputs: ArrayLike, name: str, T: ArrayLike) -> tuple[Floats, Floats]:
    outputs, T = as_matrix(outputs, name), as_matrix(T, "T")
    if T.shape != outputs.shape:
        raise ValueError(f"T must have the outputs' shape, {outputs.shape}, but has {T.shape}")
    return outputs, T


def _require_probabilities(T: Floats) -> None:
    if T.min() < 0 or T.max() > 1:
        raise ValueError(f"T must hold probabilities, but runs from {T.min():g} to {T.max():g}")


def squared_error(Y: ArrayLike, T: ArrayLike) -> Loss:
    """½‖y − t‖².

    >>> squared_error([[1, 3]], [[1, 0]])
    Loss(value=4.5, gradient=array([[0., 3.]]))
    """
    Y, T = _paired(Y, "Y", T)
    return Loss(float(np.sum((Y - T) ** 2)) / 2 / len(T), (Y - T) / len(T))


def cross_entropy(Z: ArrayLike, T: ArrayLike) -> Loss:
    """−Σ t·log softmax(z), for raw scores z and a distribution t, such as a one-hot row.

    >>> cross_entropy([[0, 1000]], [[1, 0]])
    Loss(value=1000.0, gradient=array([[-1.,  1.]]))
    """
    Z, T = _paired(Z, "Z", T)
    _require_probabilities(T)
    if not np.allclose(T.sum(axis=1), 1):
        raise ValueError("each row of T must sum to 1, as a one-hot row does")
    log_p = log_softmax(Z)
    return Loss(float(np.sum(-T * log_p)) / len(T), (np.exp(log_p) - T) / len(T))


def binary_cross_entropy(Z: ArrayLike, T: ArrayLike) -> Loss:
    """−Σ [t·log σ(z) + (1 − t)·log(1 − σ(z))], for raw scores z and targets from 0 to 1.

    >>> binary_cross_entropy([[1000]], [[0]])
    Loss(value=1000.0, gradient=array([[1.]]))
    """
    Z, T = _paired(Z, "Z", T)
    _require_probabilities(T)
    # −log σ(z) = log(1 + exp(−z)), and 1 − σ(z) = σ(−z).
    surprises = T * np.logaddexp(0, -Z) + (1 - T) * np.logaddexp(0, Z)
    return Loss(float(surprises.sum()) / len(T), (sigmoid(Z) - T) / len(T))


LOSSES = {
    "squared_error": squared_error,
    "cross_entropy": cross_entropy,
    "binary_cross_entropy": binary_cross_entropy,
}
