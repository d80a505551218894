"""k-means: k centres, placed so that every sample is near one of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, Integers, as_count, as_matrix
from lemmata.reference.neighbours import squared_distances


class Clustering(NamedTuple):
    centres: Floats
    labels: Integers  # each sample's nearest centre
    costs: Floats  # the sum of squared distances to those centres, at first and after each step
    converged: bool


def lloyd(X: ArrayLike, centres: ArrayLike, max_steps: int = 300) -> Clustering:
    """Move each centre to the mean of the samples nearest to it, until none changes its centre.

    A centre with no samples stays where it is; a sample between centres joins the earlier one.

    >>> found = lloyd([[0], [2], [10]], centres=[[0], [2]])
    >>> found.centres.tolist(), found.costs.tolist()
    ([[1.0], [10.0]], [64.0, 20.0, 2.0])
    """
    X = as_matrix(X, "X")
    centres = as_matrix(centres, "centres", columns=X.shape[1]).copy()
    labels, cost = _assign(X, centres)
    costs = [cost]
    for _ in range(as_count(max_steps, "max_steps")):
        for c in np.unique(labels):
            centres[c] = X[labels == c].mean(axis=0)
        before, (labels, cost) = labels, _assign(X, centres)
        costs.append(cost)
        if converged := np.array_equal(labels, before):
            break
    return Clustering(centres, labels, np.array(costs), converged)


def spread_centres(X: ArrayLike, k: int, rng: np.random.Generator) -> Floats:
    """k-means++: draw k samples, each in proportion to its squared distance from those before.

    >>> sorted(spread_centres([[0], [0], [7]], 2, np.random.default_rng(0)).tolist())
    [[0.0], [7.0]]
    """
    X = as_matrix(X, "X")
    chosen = [int(rng.integers(len(X)))]
    gaps = np.full(len(X), np.inf)
    for _ in range(as_count(k, "k") - 1):
        gaps = np.minimum(gaps, squared_distances(X, X[chosen[-1:]])[:, 0])
        if not gaps.any():
            raise ValueError(f"k is {k}, but X has only {len(chosen)} different samples")
        chosen.append(rng.choice(len(X), p=gaps / gaps.sum()))
    return X[chosen]


def kmeans(
    X: ArrayLike, k: int, rng: np.random.Generator | int = 0, restarts: int = 10
) -> Clustering:
    """The cheapest clustering that Lloyd's steps reach from several starts. `rng` may be a seed.

    >>> sorted(kmeans([[0], [2], [10]], k=2).centres.tolist())
    [[1.0], [10.0]]
    """
    rng = np.random.default_rng(rng)
    runs = (lloyd(X, spread_centres(X, k, rng)) for _ in range(as_count(restarts, "restarts")))
    return min(runs, key=lambda run: run.costs[-1])


def _assign(X: Floats, centres: Floats) -> tuple[Integers, float]:
    D = squared_distances(X, centres)
    return D.argmin(axis=1), float(D.min(axis=1).sum())
