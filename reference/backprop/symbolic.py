"""Activations, losses and networks as formulas, which SymPy differentiates."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import sympy as sp

from lemmata.reference.descent.symbolic import real_matrix

z = sp.Symbol("z", real=True)


def sigmoid(z: sp.Expr = z) -> sp.Expr:
    """The logistic function.

    >>> sigmoid(0)
    1/2
    """
    return 1 / (1 + sp.exp(-z))


def sigmoid_derivative(z: sp.Expr = z) -> sp.Expr:
    """The slope of the logistic function at z, which may be any expression or number.

    >>> sigmoid_derivative(z)
    exp(-z)/(1 + exp(-z))**2
    """
    u = sp.Dummy(real=True)
    return sigmoid(u).diff(u).subs(u, z)


def tanh(z: sp.Expr = z) -> sp.Expr:
    """The hyperbolic tangent, from its definition.

    >>> tanh(0)
    0
    """
    return (sp.exp(z) - sp.exp(-z)) / (sp.exp(z) + sp.exp(-z))


def relu(z: sp.Expr = z) -> sp.Expr:
    """The rectifier. The kink belongs to the flat piece, so the slope there is 0.

    >>> relu(z).diff(z)
    Piecewise((1, z > 0), (0, True))
    """
    return sp.Piecewise((z, z > 0), (0, True))


ACTIVATIONS: dict[str, Callable[[sp.Expr], sp.Expr]] = {
    "identity": lambda z: z,
    "sigmoid": sigmoid,
    "tanh": tanh,
    "relu": relu,
}


def softmax(scores: sp.Matrix) -> sp.Matrix:
    """Probabilities in proportion to exp(score).

    >>> softmax(sp.Matrix([0, sp.log(3)])).T
    Matrix([[1/4, 3/4]])
    """
    weights = scores.applyfunc(sp.exp)
    return weights / sum(weights)


def squared_error(y: sp.Matrix, t: sp.Matrix) -> sp.Expr:
    """Half the squared distance from the outputs to the targets.

    >>> squared_error(sp.Matrix([z]), sp.Matrix([1]))
    (z - 1)**2/2
    """
    return (y - t).dot(y - t) / 2


def cross_entropy(scores: sp.Matrix, t: sp.Matrix) -> sp.Expr:
    """The surprise of softmax(scores) at a class drawn from the distribution t.

    >>> cross_entropy(sp.Matrix([0, 0]), sp.Matrix([1, 0]))
    log(2)
    """
    return -t.dot(softmax(scores).applyfunc(sp.log))


def binary_cross_entropy(scores: sp.Matrix, t: sp.Matrix) -> sp.Expr:
    """The surprise of independent sigmoids at the targets.

    >>> binary_cross_entropy(sp.Matrix([0]), sp.Matrix([1]))
    log(2)
    """
    pairs = zip(scores.applyfunc(sigmoid), t)
    return -sp.Add(*(target * sp.log(p) + (1 - target) * sp.log(1 - p) for p, target in pairs))


LOSSES = {
    "squared_error": squared_error,
    "cross_entropy": cross_entropy,
    "binary_cross_entropy": binary_cross_entropy,
}


class Network(NamedTuple):
    """The symbols of a network, and its outputs and loss on one sample in terms of them."""

    W: list[sp.Matrix]
    b: list[sp.Matrix]
    x: sp.Matrix
    t: sp.Matrix
    outputs: sp.Matrix
    loss: sp.Expr

    def gradient(self, symbols: sp.Matrix) -> sp.Matrix:
        """The loss's derivative by each of the symbols, in their shape."""
        return symbols.applyfunc(self.loss.diff)


def network(
    widths: Sequence[int], activations: Sequence[str], loss: str = "squared_error"
) -> Network:
    """A network written out as one formula, with no notion of layers or deltas left in it.

    >>> network([1, 1], ["identity"]).loss
    (W^1_11*x_1 + b^1_1 - t_1)**2/2
    """
    shapes = list(enumerate(pairwise(widths), start=1))
    W = [real_matrix(f"W^{layer}", units, inputs) for layer, (inputs, units) in shapes]
    b = [real_matrix(f"b^{layer}", units) for layer, (_, units) in shapes]
    x, t = real_matrix("x", widths[0]), real_matrix("t", widths[-1])
    signal = x
    for weights, biases, activation in zip(W, b, activations, strict=True):
        signal = (weights * signal + biases).applyfunc(ACTIVATIONS[activation])
    return Network(W, b, x, t, signal, LOSSES[loss](signal, t))
