"""Threshold units, and a test of whether one of them can tell two sets of points apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import (
    Floats,
    Integers,
    as_array,
    as_count,
    as_matrix,
    as_samples,
    as_vector,
    require_among,
    with_bias_input,
)

# Outputs on the rows 00, 01, 10, 11.
GATES = {
    "AND": (0, 0, 0, 1),
    "OR": (0, 1, 1, 1),
    "NAND": (1, 1, 1, 0),
    "NOR": (1, 0, 0, 0),
    "XOR": (0, 1, 1, 0),
}


def boolean_inputs(n: int) -> Integers:
    """Every row of n bits (at most 20), in counting order.

    >>> boolean_inputs(2).tolist()
    [[0, 0], [0, 1], [1, 0], [1, 1]]
    """
    if as_count(n, "n") > 20:
        raise ValueError(f"n is {n}, but the limit is 20 bits, which make over a million rows")
    return (np.arange(2**n)[:, None] >> np.arange(n)[::-1]) & 1


def mcp_neuron(x: ArrayLike, w: ArrayLike, threshold: float) -> int:
    """1 if w·x reaches the threshold, for inputs of 0/1 that excite (+1) or inhibit (−1).

    >>> mcp_neuron([1, 1, 1], [1, 1, -1], threshold=1)
    1
    """
    x = as_vector(x, "x")
    w = as_vector(w, "w", length=len(x))
    require_among(x, "x", (0, 1))
    require_among(w, "w", (-1, 1))
    return int(w @ x >= as_array(threshold, "threshold", ndim=0))


def threshold_layer(X: ArrayLike, W: ArrayLike) -> Integers:
    """Each unit's output on each row of X: 1 if b + w·x > 0, for the rows (b, w…) of W.

    >>> threshold_layer([[0, 1], [1, 1]], [[-1, 1, 1]]).tolist()
    [[0], [1]]
    """
    X = as_matrix(X, "X")
    W = as_matrix(W, "W", columns=X.shape[1] + 1)
    return (with_bias_input(X) @ W.T > 0).astype(np.int64)


def threshold_network(X: ArrayLike, layers: Sequence[ArrayLike]) -> Integers:
    """Pass X through threshold layers in turn.

    >>> either_and_both, first_only = [[0, 1, 1], [-1, 1, 1]], [[0, 1, -1]]
    >>> threshold_network(boolean_inputs(2), [either_and_both, first_only]).ravel().tolist()
    [0, 1, 1, 0]
    """
    if not len(layers):
        raise ValueError("the network has no layers")
    first, *rest = layers
    outputs = threshold_layer(X, first)
    for W in rest:
        outputs = threshold_layer(outputs, W)
    return outputs


@dataclass(frozen=True)
class Separability:
    """A verdict with its certificate: exactly one of the two fields is set.

    `weights` (b, w…) make b + w·x at least 1 on class 1 and at most −1 on class 0.
    `mixture` gives each row a share, summing to 1 within each class, such that the two classes
    average to the same point. No line can have that point on both of its sides.
    """

    weights: Floats | None = None
    mixture: Floats | None = None

    @property
    def separable(self) -> bool:
        return self.weights is not None


def separability(X: ArrayLike, t: ArrayLike) -> Separability:
    """Decide by linear programming whether a hyperplane separates targets 0 from targets 1.

    >>> separability(boolean_inputs(2), GATES["AND"]).separable
    True
    >>> separability(boolean_inputs(2), GATES["XOR"]).mixture.tolist()
    [0.5, 0.5, 0.5, 0.5]
    """
    from scipy.optimize import linprog  # slow to import, and only this function needs it

    X, t = as_samples(X, t, "t", among=(0, 1))
    # The solver's tolerances are absolute, so give every feature the range [0, 1].
    origin, spread = X.min(axis=0), np.ptp(X, axis=0)
    spread[spread == 0] = 1
    signed = (2 * t - 1)[:, None] * with_bias_input((X - origin) / spread)

    # Farkas's lemma: either signed·w ≥ 1 has a solution, or some mixture of the rows is zero.
    # The most weight that a zero mixture can carry, up to 2, is therefore either 2 or none,
    # and when it is none, the multipliers of its constraints are a solution w.
    ones = np.ones(len(X))
    best = linprog(-ones, A_ub=[ones], b_ub=[2], A_eq=signed.T, b_eq=np.zeros(signed.shape[1]))
    if best.x.sum() > 1:
        return Separability(mixture=best.x)
    scaled = -best.eqlin.marginals
    w = scaled[1:] / spread
    return Separability(weights=np.r_[scaled[0] - w @ origin, w])
