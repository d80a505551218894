"""How volume and distance behave as the number of dimensions grows."""

import math

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_count, as_matrix, as_positive
from lemmata.reference.neighbours.metrics import distance_blocks


def ball_volume(d: int, radius: float = 1) -> float:
    """π^(d/2) rᵈ / Γ(d/2 + 1), by way of logarithms: its parts overflow long before it does.

    >>> round(ball_volume(2), 5)
    3.14159
    """
    d, radius = as_count(d, "d"), as_positive(radius, "radius")
    try:
        return math.exp(d * math.log(math.sqrt(math.pi) * radius) - math.lgamma(d / 2 + 1))
    except OverflowError:
        raise ValueError(f"the volume overflows at radius {radius:g} in {d} dimensions") from None


def ball_share(d: int) -> float:
    """The share of a cube that the largest ball inside it fills.

    >>> round(ball_share(10), 4)
    0.0025
    """
    return ball_volume(d, radius=0.5)


def nearest_to_farthest(X: ArrayLike, Q: ArrayLike) -> Floats:
    """Each query's distance to its nearest sample, as a share of that to its farthest.

    Near 1, every sample is about equally far away and "nearest" says little.

    >>> nearest_to_farthest([[1], [4]], [[0]])
    array([0.25])
    """
    X = as_matrix(X, "X")
    Q = as_matrix(Q, "Q", columns=X.shape[1])
    shares = np.ones(len(Q))  # also where every sample coincides with the query
    for rows, D in distance_blocks(Q, X, "euclidean"):
        farthest = D.max(axis=1)
        np.divide(D.min(axis=1), farthest, out=shares[rows], where=farthest > 0)
    return shares
