"""Inputs for k-NN. Halves and powers of two keep equal distances exactly equal."""

from typing import Any

import numpy as np

from lemmata.exercises.kit import Case

MANY_QUERIES = 20


def problem(rng: np.random.Generator) -> Case:
    n, d = rng.choice([2, 3, 4, 5, 6, 8, 12]), rng.choice([1, 2, 2, 2, 3, 4])
    reach, unit = rng.choice([2, 9, 9, 20]), rng.choice([1, 1, 0.5, 0.125])
    X, Q = (rng.integers(-reach, reach + 1, (m, d)) * unit for m in (n, rng.integers(1, 5)))
    if rng.random() < 0.25:
        Q[0] = X[rng.integers(n)]
    classes = rng.choice([2, 2, 3, 4])
    labels = np.arange(classes) if rng.random() < 0.65 else rng.choice(20, classes, False) - 7
    k = min(n, rng.choice([1, 1, 2, 3, 3, 3, 4, 5, 7]))
    return {"X": X, "y": labels[rng.permutation(n) % classes], "Q": Q, "k": k}


def on_a_line(X: Any, y: Any, Q: Any, k: int) -> Case:
    return {"X": np.c_[X], "y": y, "Q": np.c_[Q], "k": k}


def doubled(pair: list[list[int]], q: list[int]) -> Case:
    """Two classes of two close samples each, so that one voter more changes nothing."""
    return {"X": np.vstack([pair, np.add(pair, 0.125)]), "y": [0, 1, 0, 1], "Q": [q], "k": 1}


def shadowed(Q: Any) -> Case:
    """Every query is a sample of class 0, with one of class 1 beside it."""
    return {"X": np.vstack([Q, Q + 1]).round(3), "y": np.repeat([0, 1], len(Q)), "Q": Q, "k": 1}


def _edges() -> list[Case]:
    rng = np.random.default_rng(0)
    many, groups = np.arange(MANY_QUERIES), 100 * np.arange(4)
    whole, decimals = 9 * many[:, None], (rng.normal(size=(MANY_QUERIES, 5)) * 30 + 100).round(3)
    paired = np.add.outer(groups, [1, -1, 2, 5]).ravel()
    cloud, queries = rng.integers(-400, 400, (2, 2 * MANY_QUERIES, 2)) / 4
    return [
        on_a_line([3], [-4], [3, 50], 1),
        on_a_line([3, -8], [1, 0], [-7, -3, 1], 1),  # earlier queries outvote the last
        on_a_line([0, 1], [0, 1], [0, 1], 1),
        on_a_line([0, 2, 9], [1, 2, 0], [1], 1),  # equally near
        on_a_line([0, 1, 2], [4, 4, 4], [1], 3),
        on_a_line([0, 5, 6], [0, 1, 1], [0], 3),  # outvoted, though it is the query itself
        on_a_line([0, 5, 6], [1, 0, 0], [0.5], 3),
        on_a_line([9, 1, 2, 3, 4], [0, 1, 0, 1, 0], [0], 3),
        on_a_line([1, 2, 3, 4, 5], [5, 0, 9, 0, 7], [0], 5),  # a winner with no majority
        on_a_line([1, 2, 3, 4, 5], [0, 1, 2, 3, 3], [0], 5),
        on_a_line([1, 2, 3, 4, 5], [9, 1, 1, 2, 2], [0], 5),  # a tie that leaves out the nearest
        on_a_line([1, 2, 2, 3, 4], [0, 1, 1, 0, 0], [0], 3),  # a sample that is listed twice
        on_a_line([1, 2, -2, 3, 4], [1, 0, 0, 1, 1], [0], 3),
        on_a_line([1, -1, 2, 5], [0, 1, 1, 0], [0], 3),  # equal distances among the voters
        on_a_line([1, -1, 2, 5], [1, 0, 1, 0], [0], 3),
        on_a_line([1, 1, 1, 1, 1], [0, 1, 2, 1, 1], [1], 5),
        on_a_line([-1 - 2**-12, 1, 9 + 2**-12, 7], [0, 1, 1, 0], [0, 8], 1),  # nearly equal
        on_a_line([0, 2**-12, 2**-10], [0, 1, 2], [2**-12, 2**-9, 0], 1),
        on_a_line([200, 200.125, 200.5], [0, 1, 2], [200.125, 200.375, 200], 1),
        on_a_line([0, 1, 2], [1, 0, 2], [-50_000, 50_000], 1),
        on_a_line([0, 2**21, -(2**22)], [0, 1, 1], [0], 3),  # voters beyond any stand-in for ∞
        on_a_line([0, 1, 2], [70_000, 70_001, -300], [0, 1, 2], 1),
        on_a_line([1, 2, 3], [-1, -1, 7], [0], 3),  # -1 is a label, and cannot stand for "none"
        on_a_line(np.arange(41), np.arange(41) % 2, [0, 20], 41),
        on_a_line(np.arange(31), np.arange(31) > 11, [0], 25),
        doubled([[3, 0], [2, 2]], [0, 0]),  # Manhattan distance disagrees
        doubled([[4, 4], [5, 0]], [0, 0]),  # so does the largest difference
        doubled([[0, 0], [1, 100]], [1, 40]),  # and so does standardising
        {"X": np.eye(9), "y": np.arange(9), "Q": np.eye(9)[[8, 0, 5]], "k": 1},
        # Here ‖a‖² − 2a·b + ‖b‖² can round below zero.
        shadowed(decimals),
        shadowed(whole),
        # With this many queries, no way of breaking ties hides a wrong choice of voters.
        on_a_line(paired, [0, 1, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 1], groups[many % 4], 3),
        {"X": cloud, "y": np.arange(len(cloud)) % 2, "Q": queries, "k": 3},
    ]


EDGES = _edges()
