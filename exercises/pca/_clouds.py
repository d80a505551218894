"""Data whose principal directions are well determined, or exactly tied."""

from itertools import product
from typing import Any

import numpy as np

from lemmata.exercises.kit import Case
from lemmata.reference import pca
from lemmata.reference.arrays import Floats

MANY_FEATURES = 7


def spectrum(X: Floats) -> Any:
    """Every direction, one a row, and its variance."""
    return pca.eigen(pca.covariance(X))


def cloud(rng: np.random.Generator) -> Case:
    n, d = rng.choice([2, 3, 4, 5, 6, 9]), rng.choice([1, 2, 2, 3, 3, 4, 5])
    X = (rng.normal(size=(n, d)) * rng.choice([1, 2, 5], d)).round(rng.integers(2))
    if rng.random() < 0.2:
        X = X.round() - np.roll(X.round(), 1, axis=0)  # every column adds up to 0
    else:
        X = (X + rng.integers(-9, 10, d)).round(1)
    k = rng.integers(1, min(n - 1, d) + 1)
    variances = np.append(spectrum(X)[1], 0)
    # Clear gaps, so that iterative methods settle and rounding cannot turn a direction.
    clear = variances[k - 1] > 0.02 and (variances[1 : k + 1] < 0.75 * variances[:k]).all()
    return {"X": X, "k": k} if clear else cloud(rng)


def cross(*arms: Any) -> Floats:
    """Both ends of each arm. Perpendicular arms are the principal directions."""
    return np.vstack([arms, np.negative(arms)])


def _edges() -> list[Case]:
    square, cube = list(product((0, 2), repeat=2)), list(product((0, 2), repeat=3))
    rng = np.random.default_rng(3)
    wide = (rng.normal(size=(20, MANY_FEATURES)) * [2, 9, 1, 14, 3, 0.5, 6]).round(1)
    tilted = cross([2, 4, 4], [2, 1, -2], [1, -1, 0.5])
    pairs = [
        ([[0], [2]], 1),
        ([[1, 1], [3, 4]], 1),
        (cross([1, 0], [0, 3]), 1),  # the later feature has more variance
        (cross([1, 0, 0], [0, 3, 0], [0, 0, 2]), 3),
        (cross([3, -3], [1, 1]), 2),  # perpendicular to a start of all ones
        ([[-2, 10], [0, 10], [2, 10]], 1),
        ([[5, 0, 1], [5, 2, 0], [5, 7, 4], [5, 3, 3]], 2),  # a constant feature
        ([[0, 0, 1], [1, 2, 0], [3, 6, 2], [4, 8, 7]], 2),  # one that doubles another
        ([[1, 2], [1, 2], [1, 2], [4, 0], [0, 0]], 2),  # a repeated sample
        # Equal variances. Their covariances are exact zeros, so that a solver for general
        # matrices finds perpendicular directions too, whatever the rounding.
        *product([square], (1, 2)),
        *product([cube, np.multiply(cube, [1, 3, 1])], (2, 3)),
        (cross([2, 1], [-1, 2]), 2),
        (cross([24, 32], [-31.2, 23.4]), 1),  # variances only 5% apart
        (tilted / 64, 3),
        (tilted + [100, -200, 300], 2),
        (cross([60, 80], [-0.8, 0.6]), 2),
        (wide, MANY_FEATURES - 1),
        (wide, MANY_FEATURES),
    ]
    return [{"X": X, "k": k} for X, k in pairs]


EDGES = _edges()
