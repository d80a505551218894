"""For the laws: networks to test, and SymPy's gradients of them, compiled."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from lemmata.reference.arrays import Floats
from lemmata.reference.backprop import symbolic
from lemmata.reference.backprop.laws_worked import flattened, parameters_of
from lemmata.reference.backprop.numeric import Layer
from lemmata.reference.descent.symbolic import real_matrix
from lemmata.reference.kit.strategies import arrays

Design = tuple[tuple[int, ...], tuple[str, ...], str]  # widths, activations, loss
TWO_SIGMOIDS: Design = ((2, 3, 2), ("sigmoid", "sigmoid"), "squared_error")
DESIGNS: list[Design] = [
    TWO_SIGMOIDS,
    ((2, 2), ("tanh",), "squared_error"),
    ((2, 2, 2), ("relu", "identity"), "squared_error"),
    ((1, 2, 2), ("sigmoid", "identity"), "cross_entropy"),
    ((1, 1, 2, 1, 1), ("identity", "sigmoid", "identity", "identity"), "binary_cross_entropy"),
]


@cache
def derived_loss(name: str) -> Callable[..., Any]:
    """(scores, targets) ↦ softmax, the loss and its gradient, for three outputs in mpmath."""
    scores, t = real_matrix("z", 3), real_matrix("t", 3)
    loss = symbolic.LOSSES[name](scores, t)
    parts = [*symbolic.softmax(scores), loss, *scores.applyfunc(loss.diff)]
    compiled: Callable[..., Any] = sp.lambdify([list(scores), list(t)], parts, "mpmath", cse=True)
    return compiled


@cache
def derived_network(design: Design) -> Callable[[list[Layer], Floats, Floats], list[Floats]]:
    """SymPy's outputs, loss, input gradient and parameter gradient, with a row for each sample."""
    net = symbolic.network(*design)
    parameters = sp.Matrix([symbol for W, b in zip(net.W, net.b) for symbol in (*W, *b)])
    parts = [*net.outputs, net.loss, *net.gradient(net.x), *net.gradient(parameters)]
    arguments = [*parameters, *net.x, *net.t]
    plain = dict(zip(arguments, sp.symbols(f"a:{len(arguments)}", real=True)))  # as Python names
    compiled = sp.lambdify(plain.values(), [p.xreplace(plain) for p in parts], "math", cse=True)

    def evaluate(network: list[Layer], X: Floats, T: Floats) -> list[Floats]:
        values = flattened(parameters_of(network))
        rows = np.array([compiled(*values, *x, *t) for x, t in zip(X, T)])
        return np.hsplit(rows, np.cumsum([len(net.t), 1, len(net.x)]))

    return evaluate


Problem = tuple[Design, list[Layer], Floats, Floats]


@st.composite
def problems(draw: st.DrawFn, designs: list[Design] = DESIGNS) -> Problem:
    """A design, a network of that design, its inputs, and targets that suit any loss."""
    design = widths, names, _ = draw(st.sampled_from(designs))
    network = []
    for inputs, units, name in zip(widths, widths[1:], names):
        weights = draw(arrays(units, 1 + inputs, low=-1.5, high=1.5))
        network.append(Layer(weights[:, 1:], weights[:, 0], name))
    X = draw(arrays((1, 3), widths[0], low=-2, high=2))
    shares = draw(arrays(len(X), 1, low=0, high=1))
    return design, network, X, np.hstack([shares, 1 - shares])[:, : widths[-1]]
