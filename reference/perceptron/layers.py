"""Several output neurons, and small random weights to start them from."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_matrix, as_positive
from lemmata.reference.perceptron.numeric import Run, train


def small_random_weights(
    shape: int | tuple[int, int], rng: np.random.Generator, size: float = 0.05
) -> Floats:
    """Weights drawn uniformly between −size and size.

    >>> small_random_weights((2, 3), np.random.default_rng(0)).shape
    (2, 3)
    """
    size = as_positive(size, "size")
    return rng.uniform(-size, size, shape)


def train_layer(
    X: ArrayLike, T: ArrayLike, W0: ArrayLike | None = None, **options: Any
) -> list[Run]:
    """A run of `train` for each neuron: each column of targets T, from each row of W0.

    The neurons share inputs and no weights, so each learns as if it were alone.

    >>> and_or = [[0, 0], [0, 1], [0, 1], [1, 1]]
    >>> [run.weights.tolist() for run in train_layer([[0, 0], [0, 1], [1, 0], [1, 1]], and_or)]
    [[-2.0, 2.0, 1.0], [0.0, 1.0, 1.0]]
    """
    targets = as_matrix(T, "T").T
    if W0 is None:
        return [train(X, t, **options) for t in targets]
    if len(as_matrix(W0, "W0")) != len(targets):
        raise ValueError(f"W0 must have a row for each of the {len(targets)} columns of T")
    return [train(X, t, w0, **options) for t, w0 in zip(targets, np.asarray(W0))]
