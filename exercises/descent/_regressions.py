"""Small data sets for a linear model."""

import numpy as np

from lemmata.exercises.kit import Case


def regression(rng: np.random.Generator) -> Case:
    rows, features = rng.choice([1, 2, 3, 4, 5, 6]), rng.choice([1, 1, 2, 2, 3, 4])
    return {"X": rng.integers(-4, 5, (rows, features)) / 2, "y": rng.integers(-5, 6, rows)}
