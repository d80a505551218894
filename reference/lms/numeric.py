"""The Widrow-Hoff rule."""

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_matrix, as_positive, as_vector


def lms(X: ArrayLike, d: ArrayLike, mu: float) -> Floats:
    """One pass in order from w = 0, with no bias: w ← w + 2μ(d − wᵀx)x.

    >>> lms([[1, 0], [0, 2]], [1, 1], mu=0.25)
    array([0.5, 1. ])
    """
    X = as_matrix(X, "X")
    mu = as_positive(mu, "mu")
    w = np.zeros(X.shape[1])
    for x, desired in zip(X, as_vector(d, "d", length=len(X))):
        w += 2 * mu * (desired - w @ x) * x
    return w
