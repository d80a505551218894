"""Classifying a point by the samples nearest to it."""

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, Integers, as_count, as_matrix
from lemmata.reference.labels import Labels, as_classes
from lemmata.reference.neighbours.search import nearest_in_bands


def nearest(X: ArrayLike, Q: ArrayLike, k: int = 1, metric: str = "euclidean") -> Integers:
    """For each query, the rows of X that are its k nearest, nearest first.

    Of equally distant rows, the earlier comes first.

    >>> nearest([[0], [5], [2]], [[1], [4]], k=2).tolist()
    [[0, 2], [1, 2]]
    """
    return np.concatenate(list(nearest_in_bands(X, Q, k, metric)))


def knn_predict(
    X: ArrayLike, y: ArrayLike, Q: ArrayLike, k: int, metric: str = "euclidean"
) -> Labels:
    """The most common label among each query's k nearest samples. A tie goes to the least label.

    >>> knn_predict([[0], [2], [3]], ["cat", "dog", "dog"], [[0.5]], k=3).tolist()
    ['dog']
    """
    classes, codes = as_classes(y, len(as_matrix(X, "X")))
    winners = [_commonest(codes[voters]) for voters in nearest_in_bands(X, Q, k, metric)]
    return classes[np.concatenate(winners)]


def _commonest(votes: Integers) -> Integers:
    """Sorted, equal votes stand in runs; in each row the first of the longest runs wins."""
    votes = np.sort(votes, axis=1)
    places = np.arange(votes.shape[1])
    changes = np.diff(votes, axis=1, prepend=votes[:, :1]) != 0
    run_starts = np.maximum.accumulate(places * changes, axis=1)
    winners: Integers = votes[np.arange(len(votes)), (places - run_starts).argmax(axis=1)]
    return winners


def voronoi_cell(sites: ArrayLike, index: int) -> Floats:
    """The walls of one site's cell: a row (b, w) for each other site, with b + w·q ≥ 0 inside.

    >>> voronoi_cell([[0, 0], [2, 0], [0, 4]], 0).tolist()  # x ≤ 1 and y ≤ 2
    [[2.0, -2.0, 0.0], [8.0, 0.0, -4.0]]
    """
    sites = as_matrix(sites, "sites")
    if as_count(index, "index", least=0) >= len(sites):
        raise ValueError(f"index is {index}, but the last site is number {len(sites) - 1}")
    site, others = sites[index], np.delete(sites, index, axis=0)
    normals, midpoints = site - others, (site + others) / 2
    return np.column_stack([-(normals * midpoints).sum(axis=1), normals])


def class_means(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Labels]:
    """Each class's mean, and its label: all that the parametric nearest-mean classifier keeps.

    >>> means, labels = class_means([[0], [2], [9]], [4, 4, 7])
    >>> means.tolist(), knn_predict(means, labels, [[6]], k=1).tolist()
    ([[1.0], [9.0]], [7])
    """
    X = as_matrix(X, "X")
    classes, codes = as_classes(y, len(X))
    return np.array([X[codes == c].mean(axis=0) for c in range(len(classes))]), classes


def cover_hart_bound(bayes_risk: float, classes: int = 2) -> float:
    """The most that 1-NN can err, given endless data, where the best rule errs at `bayes_risk`.

    >>> cover_hart_bound(0.25)
    0.375
    """
    guessing = (as_count(classes, "classes", least=2) - 1) / classes
    if not 0 <= bayes_risk <= guessing:
        raise ValueError(f"bayes_risk must lie between 0 and {guessing:g}, but is {bayes_risk}")
    return bayes_risk * (2 - bayes_risk / guessing)
