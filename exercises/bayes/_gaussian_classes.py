"""Problems for naive Bayes on which neither rounding nor an allowed variance floor decides."""

from typing import Any

import numpy as np

from lemmata.exercises.kit import Case
from lemmata.reference.arrays import Floats, Integers

FLOOR = 1e-9  # the most that the statement allows, as a share of the largest variance
CLEAR = 0.02  # the least lead, in log-probability, of a drawn query's class
FAR = -18  # below this log-probability, a density can be lost beside an added 1e-8


def log_joint(X: Floats, y: Integers, Q: Floats, floor: float = 0) -> Any:
    """A row for each query, and a column for each class in order of label."""
    columns = []
    for label in np.unique(y):
        rows = X[y == label]
        v = rows.var(axis=0) + floor
        halves = (Q - rows.mean(axis=0)) ** 2 / v + np.log(2 * np.pi * v)
        columns.append(np.log(len(rows) / len(X)) - halves.sum(axis=1) / 2)
    return np.transpose(columns)


def best(scores: Floats) -> Any:
    """Marks each query's best class, and any that ties with it."""
    top = scores.max(axis=1, keepdims=True)
    return scores >= top - 1e-12 * (1 + abs(top))


def clear_despite_a_floor(X: Floats, y: Integers, Q: Floats, winners: Any) -> bool:
    """Whether the highest floor that the statement allows leaves every query its class."""
    highest = FLOOR * max(1, X.var(axis=0).max())
    return all(np.array_equal(best(log_joint(X, y, Q, k * highest)), winners) for k in (1, 2))


def problem(rng: np.random.Generator) -> Case:
    classes, d = rng.choice([2, 2, 2, 3, 4]), rng.choice([1, 1, 2, 2, 3, 5])
    uneven = rng.random() < 0.75
    sizes = np.broadcast_to(rng.choice([2, 2, 3, 4, 7], classes if uneven else 1), classes)
    labels = np.arange(classes) if rng.random() < 0.6 else rng.choice(30, classes, False) - 9
    groups = []
    for size in sizes:
        rows = rng.normal(size=(size, d)) * rng.choice([0.5, 1, 3], d) + rng.normal(size=d) * 2
        rows[0] = rows.max(axis=0) + 0.4  # so that no variance is near 0
        groups.append(rows.round(1))
    order = rng.permutation(sizes.sum())
    X, y = np.vstack(groups)[order], labels.repeat(sizes)[order]

    far = rng.random() < 0.15
    Q = X[rng.integers(len(X), size=80)] + rng.normal(size=(80, d)) * (300 if far else 1.5)
    Q = Q.round(1)
    scores = np.sort(log_joint(X, y, Q), axis=1)
    lead = scores[:, -1] - scores[:, -2]
    usable = (lead > CLEAR + 1e-4 * abs(scores[:, -1])) & (far | (scores[:, -1] > FAR + 3))
    # Close calls show a slightly wrong score, and the others a badly wrong one.
    ranked = Q[usable][np.argsort(lead[usable], kind="stable")]
    chosen = np.vstack([ranked[: rng.integers(1, 4)], Q[usable][: rng.integers(3)]])
    return {"X": X, "y": y, "Q": chosen} if len(chosen) else problem(rng)


def on_a_line(classes: dict[int, list[float]], queries: list[float]) -> Case:
    return {
        "X": [[x] for values in classes.values() for x in values],
        "y": [label for label, values in classes.items() for _ in values],
        "Q": [[q] for q in queries],
    }


EDGES = [
    on_a_line({0: [0, 2], 1: [4, 6]}, [3]),  # a tie
    on_a_line({5: [0, 2], -1: [4, 6], 2: [20, 22]}, [3, 13, 0]),  # ties that leave a class out
    on_a_line({4: [0, 2]}, [1, 90]),
    on_a_line({0: [-1, 1], 1: [-2.9, 3.1]}, [0, 1.5, 2, -4]),  # the spreads decide
    on_a_line({0: [-1, 1], 1: [-0.9, 1.1] * 2}, [0, -2]),  # the priors decide
    # A prior counted for each feature, and a floor of 0.001, fail every property under any seed.
    {
        "X": [[-1, -1], [1, 1], [1, 1], [3, 3], [-1, 1], [1, -1]],
        "y": [0, 0, 1, 1, 0, 0],
        "Q": [[1.25, 1.25]],
    },
    on_a_line({0: [-0.05, 0.05] * 2, 1: [-1, 1] * 2}, [0.13]),
    # Each class is narrow in the feature in which the other is wide.
    {
        "X": [[-1, -4], [1, 4], [0, 0], [-3, -1], [5, 1], [1, 0]],
        "y": [0, 0, 0, 1, 1, 1],
        "Q": [[1, 2]],
    },
    on_a_line({0: [-1, 1] * 9, 1: [1, 3]}, [1.5, 2, 2.25]),
    on_a_line({-1: [0, 2], 1: [4, 6]}, [-60, 60]),
    on_a_line({1: [0, 2], 0: [4, 6], 2: [8, 10]}, [-1000, 1000]),
    on_a_line({1: [0, 2], 2: [4, 6]}, [-100_000, 100_000]),
    on_a_line({70_000: [0, 2], 70_001: [4, 6], -300: [8, 10]}, [1, 5, 9]),
    on_a_line({0: [1000, 1002], 1: [1004, 1008]}, [1003, 1003.5]),
    on_a_line({0: [0, 2], 1: [4, 6]}, [2.9995, 3.0005]),  # a thin lead
    on_a_line({0: [-0.00005, 0.00005], 1: [-1, 1]}, [0.00035]),  # lost by a floor of 1e-8
    on_a_line({0: [-0.00005, 0.00005], 1: [-1, 1]}, [0.00015]),
    {
        "X": np.outer([0, 2, 3, 7], np.ones(12)),
        "y": [0, 0, 1, 1],
        "Q": np.outer([2, 3, -23], [1] * 12),
    },
    on_a_line({label: [3 * label, 3 * label + 1] for label in range(12)}, [0, 7, 31, 34]),
]
