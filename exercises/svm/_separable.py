"""Separable data, on which any sound solver can come within 1% of the widest margin."""

import numpy as np

from lemmata.exercises.kit import Case


def separable(rng: np.random.Generator) -> Case:
    """Points on either side of an empty slab, whose plane seldom meets the origin."""
    rows, features = rng.choice([2, 2, 3, 4, 5, 6, 8, 12]), rng.choice([1, 2, 2, 2, 3, 4])
    normal = rng.normal(size=features)
    normal /= np.linalg.norm(normal)
    y = np.where(np.arange(rows) < rng.integers(1, rows), 1, -1) * rng.choice([1, -1])
    y = rng.permutation(y)
    X = rng.uniform(-3, 3, (rows, features))
    depths = rng.choice([0.3, 0.5, 1, 1.5]) + rng.exponential(0.8, rows)
    X += np.outer(y * depths - X @ normal, normal) + rng.uniform(-3, 3, features)
    # Odd hundredths: on rounder numbers, a step of SLSQP from a start of ones can happen to leave
    # ‖w‖ exactly as it was, which the solver takes for convergence.
    return {"X": (2 * np.floor(50 * X) + 1) / 100, "y": y}


def _classes(positive: list[list[float]], negative: list[list[float]], unit: float = 1) -> Case:
    above, below = np.array(positive), np.array(negative)
    return {"X": unit * np.r_[above, below], "y": [1] * len(above) + [-1] * len(below)}


def _crowd(rows: int, features: int) -> Case:
    X = np.random.default_rng(rows).integers(-12, 13, (rows, features)) / 4
    y = np.where(X.sum(axis=1) > 1, 1, -1)
    return {"X": X + y[:, None] / 4, "y": y}


EDGES = [
    _classes([[1]], [[-1]]),
    _classes([[3]], [[0], [1]]),
    _classes([[0, 0]], [[2, 1]]),
    _classes([[1, 1]], [[0, 0], [0, 1], [1, 0]]),
    _classes([[2, 0], [2, 1], [2, 2]], [[0, 0], [0, 1], [0, 2]]),  # every row is on the margin
    _classes([[2, 3], [2, 3], [4, 4]], [[1, 1], [1, 1]]),  # duplicates
    _classes([[3, 3], [4, 4]], [[0, 0], [1, 1]]),  # all in a line
    _classes([[3, 5, 0], [4, 5, 2]], [[1, 5, 1], [0, 5, -1]]),  # a constant feature
    _classes([[1, 0, 2, 0, 1], [0, 1, 2, 1, 0]], [[0, 0, 1, 1, -1]]),  # more features than rows
    _classes([[0, 1]], [[-4, 0], [4, 0], [0, -2.5]]),  # the nearest pair misleads
    _classes([[2, 1], [40, 25]], [[0, 0], [-1, 2]]),  # a distant point
    _classes([[21, 22], [23, 21]], [[19, 20], [20, 18]]),  # far from the origin
    _classes([[-31]], [[-29], [-27]]),
    _classes([[12, 9], [15, -3]], [[-6, 2], [-2, -8]]),  # a wide margin
    _classes([[1, 10], [1.5, -8]], [[0, 9], [0.25, -10]]),  # features in unlike units
    # Thin margins, which need multipliers from 100 to over 30,000. None may be thinner than the
    # statement promises: classes 0.005 apart need at most 2/0.005², so any C from 80,000 is right.
    _classes([[1.125], [2]], [[1], [-1]]),
    _classes([[0, 1 / 16], [1, 1]], [[-1, 0], [1, 0], [0, -1]]),
    _classes([[1 / 64, 0], [1, 0.5]], [[-1 / 64, 0], [-1, -0.25]]),
    _classes([[1, 2], [3, 2]], [[0, 0], [1, -1], [-2, 1]], unit=1 / 64),
    _classes([[2], [5]], [[1], [-3]], unit=1 / 128),
    _crowd(25, 2),
    _crowd(40, 3),
]
