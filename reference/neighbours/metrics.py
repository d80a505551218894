"""Distances between every row of one matrix and every row of another."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_matrix

POWERS = {"euclidean": 2, "manhattan": 1}
BLOCK = 2**16  # numbers worked on at once, so that they stay in the processor's cache
FEW = 2**13  # up to this many differences, taking each of them is quickest
CANCELLED = 1e-4  # a result this small beside its terms has lost four digits


def squared_distances(A: ArrayLike, B: ArrayLike) -> Floats:
    """D[i, j] = ‖aᵢ − bⱼ‖², to ten digits or more however far the points are from the origin.

    Equal points give exactly 0. Beyond the result, it needs about twice the memory of B.

    >>> squared_distances([[1e9, 0]], [[1e9 + 3, 4], [1e9, 0]])
    array([[25.,  0.]])
    """
    A = as_matrix(A, "A")
    B = as_matrix(B, "B", columns=A.shape[1])
    D = np.empty((len(A), len(B)))
    for rows, block in squared_distance_blocks(A, B):
        D[rows] = block
    return D


def distances(A: ArrayLike, B: ArrayLike, metric: str = "euclidean") -> Floats:
    """D[i, j] is the "euclidean" or "manhattan" distance from aᵢ to bⱼ.

    >>> distances([[0, 0]], [[3, 4]]), distances([[0, 0]], [[3, 4]], "manhattan")
    (array([[5.]]), array([[7.]]))
    """
    A = as_matrix(A, "A")
    B = as_matrix(B, "B", columns=A.shape[1])
    D = np.empty((len(A), len(B)))
    for rows, block in distance_blocks(A, B, metric):
        D[rows] = block
    return D


def distance_blocks(A: Floats, B: Floats, metric: str) -> Iterator[tuple[slice, Floats]]:
    """The distance matrix of two checked matrices, a band of rows at a time."""
    if power_of(metric) == 2:
        for rows, D in squared_distance_blocks(A, B):
            yield rows, np.sqrt(D, out=D)
    else:
        from scipy.spatial.distance import cdist

        for rows in bands(len(A), len(B)):
            yield rows, _finite(cdist(A[rows], B, "cityblock"))


def power_of(metric: str) -> int:
    """The power to which the metric raises each difference before adding them up."""
    if metric not in POWERS:
        raise ValueError(f'metric must be "euclidean" or "manhattan", but is {metric!r}')
    return POWERS[metric]


def squared_distance_blocks(A: Floats, B: Floats) -> Iterator[tuple[slice, Floats]]:
    """The squared distances of two checked matrices, a band of rows at a time.

    ‖a − b‖² = ‖a‖² − 2a·b + ‖b‖² turns the work into one matrix product, but cancels when a and b
    are much nearer to each other than to the origin. So the origin moves in among the points, and
    the pairs that still cancel are worked out again from their differences.
    """
    if len(A) * B.size <= FEW:
        yield slice(None), _squared_lengths(A[:, None] - B)
        return
    # A median that is itself a coordinate: outliers do not drag it, and whole numbers stay whole.
    sample = np.sort(B[:: 1 + len(B) // 32], axis=0)
    origin = sample[len(sample) // 2]
    b = B - origin
    bb = _squared_lengths(b)
    # Every band reads all of B, so a large B is worth taller bands.
    for rows in bands(len(A), max(B.shape), block=max(BLOCK, B.size // 3)):
        a = A[rows] - origin
        aa = _squared_lengths(a)[:, None]
        D = (-2 * a) @ b.T
        D += aa
        D += bb
        doubtful = np.flatnonzero(CANCELLED * aa > D)
        for some in bands(len(doubtful), B.shape[1]):
            i, j = np.divmod(doubtful[some], len(B))
            D[i, j] = _squared_lengths(A[rows][i] - B[j])
        yield rows, D


def bands(count: int, width: int, block: int = BLOCK) -> Iterator[slice]:
    """Cut `count` rows of `width` numbers into bands of about one block."""
    height = 1 + block // width
    return (slice(start, start + height) for start in range(0, count, height))


def _squared_lengths(vectors: Floats) -> Floats:
    return _finite(np.einsum("...i,...i->...", vectors, vectors))


def _finite(sizes: Floats) -> Floats:
    if sizes.max() > 1e307:  # leaves room to add four of them
        raise ValueError("the points are so far apart that their distances overflow; rescale them")
    return sizes
