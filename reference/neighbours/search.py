"""Finds each query's k nearest samples: by looking at them all, or with a k-d tree."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, Integers, as_count, as_matrix
from lemmata.reference.labels import column_names, require_column_order
from lemmata.reference.neighbours.metrics import bands, distance_blocks, power_of

# A tree repays building it, and importing SciPy, only for many pairs in few dimensions.
TREE_PAIRS, TREE_DIMENSIONS = 2**24, 6


def nearest_in_bands(X: ArrayLike, Q: ArrayLike, k: int, metric: str) -> Iterator[Integers]:
    """`nearest`, for a band of queries at a time, so that memory stays bounded."""
    require_column_order(Q, column_names(X))
    X = as_matrix(X, "X")
    Q = as_matrix(Q, "Q", columns=X.shape[1])
    if as_count(k, "k") > len(X):
        raise ValueError(f"k is {k}, but X has only {len(X)} samples")
    suits_a_tree = len(X) * len(Q) > TREE_PAIRS and X.shape[1] <= TREE_DIMENSIONS
    return (by_tree if suits_a_tree else by_scanning)(X, Q, k, metric)


def by_scanning(X: Floats, Q: Floats, k: int, metric: str) -> Iterator[Integers]:
    """Measure every distance, but sort only those that are no greater than the k-th."""
    for _, D in distance_blocks(Q, X, metric):
        reach = np.partition(D, k - 1, axis=1)[:, [k - 1]]
        query, sample = np.divmod(np.flatnonzero(reach >= D), len(X))
        ranked = sample[np.lexsort((D[query, sample], query))]
        first = np.searchsorted(query, np.arange(len(D)))
        yield ranked[first[:, None] + np.arange(k)]


def by_tree(X: Floats, Q: Floats, k: int, metric: str) -> Iterator[Integers]:
    """The same answer. The tree breaks ties its own way, so a tie for k-th place is rescanned."""
    from scipy.spatial import KDTree

    tree = KDTree(X)
    for rows in bands(len(Q), k):
        D, samples = tree.query(Q[rows], k + 1, p=power_of(metric))
        found = np.take_along_axis(samples, np.lexsort((samples, D)), axis=1)[:, :k]
        tied = D[:, k - 1] == D[:, k]
        if tied.any():
            found[tied] = np.concatenate(list(by_scanning(X, Q[rows][tied], k, metric)))
        yield found
