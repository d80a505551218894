"""Products, projections, covariance and principal components."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_count, as_matrix, as_vector


class Axes(NamedTuple):
    """Orthonormal directions, one a row, by falling variance. Each one's largest entry is > 0."""

    components: Floats
    variances: Floats


def dot(a: ArrayLike, b: ArrayLike) -> float:
    """a·b = Σ aᵢbᵢ.

    >>> dot([1, 2], [3, 4])
    11.0
    """
    a = as_vector(a, "a")
    return float(a @ as_vector(b, "b", length=len(a)))


def matrix_product(A: ArrayLike, B: ArrayLike) -> Floats:
    """Entry (i, j) is the dot product of row i of A with column j of B.

    >>> matrix_product([[1, 2]], [[3, 0], [4, 1]])
    array([[11.,  2.]])
    """
    A, B = as_matrix(A, "A"), as_matrix(B, "B")
    if A.shape[1] != len(B):
        raise ValueError(f"A has {A.shape[1]} columns, so B needs as many rows, but has {len(B)}")
    return A @ B


def project(x: ArrayLike, onto: ArrayLike) -> Floats:
    """The multiple of `onto` that is nearest to x.

    >>> project([2, 0], onto=[1, 1])
    array([1., 1.])
    """
    x = as_vector(x, "x")
    u = as_vector(onto, "onto", length=len(x))
    if not u.any():
        raise ValueError("onto is the zero vector, which has no direction")
    u = u / float(np.abs(u).max())  # so that u·u can neither overflow nor underflow
    return dot(x, u) / dot(u, u) * u


def eigen(S: ArrayLike) -> tuple[Floats, Floats]:
    """A symmetric matrix's unit eigenvectors, one a row, and its eigenvalues, largest first.

    >>> eigen([[1, 0], [0, 3]])
    (array([[0., 1.],
           [1., 0.]]), array([3., 1.]))
    """
    S = as_matrix(S, "S")
    if S.shape != S.T.shape or np.abs(S - S.T).max() > 1e-10 * np.abs(S).max():
        raise ValueError("S must be square and symmetric, or its eigenvectors are not orthogonal")
    values, columns = np.linalg.eigh(S)
    return _signed(columns.T[::-1]), values[::-1]


def covariance(X: ArrayLike) -> Floats:
    """How each pair of features varies together, dividing by n − 1.

    >>> covariance([[0, 0], [2, -4]]).tolist()
    [[2.0, -4.0], [-4.0, 8.0]]
    """
    C = _centred(as_matrix(X, "X"))
    return C.T @ C / (len(C) - 1)


def standardise(X: ArrayLike) -> Floats:
    """Give each feature mean 0 and variance 1 (dividing by n − 1). A constant one becomes 0.

    >>> standardise([[1, 7], [3, 7], [5, 7]]).tolist()
    [[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]
    """
    C = _centred(as_matrix(X, "X"))
    spread = C.std(axis=0, ddof=1)
    return C / np.where(spread > 0, spread, 1)


def pca(X: ArrayLike, k: int) -> Axes:
    """The k directions of greatest variance: the covariance matrix's leading eigenvectors.

    >>> components, variances = pca([[0, 0], [3, 4], [6, 8]], k=1)
    >>> components.round(6), variances.round(6)
    (array([[0.6, 0.8]]), array([25.]))
    """
    X = _with_room_for(X, k)
    if X.shape[1] > len(X):  # the covariance matrix would be larger than the data
        return pca_by_svd(X, k)
    components, variances = eigen(covariance(X))
    if variances[k - 1] < 1e-6 * variances[0]:  # squaring the data has cost this one its digits
        return pca_by_svd(X, k)
    return Axes(components[:k], variances[:k])


def pca_by_svd(X: ArrayLike, k: int) -> Axes:
    """The same directions, as the right singular vectors of the centred data.

    >>> pca_by_svd([[0, 0], [3, 4], [6, 8]], k=1).variances.round(6)
    array([25.])
    """
    C = _centred(_with_room_for(X, k))
    _, singular, rows = np.linalg.svd(C, full_matrices=False)
    return Axes(_signed(rows[:k]), singular[:k] ** 2 / (len(C) - 1))


def explained_ratio(X: ArrayLike, k: int) -> Floats:
    """The share of all the variance that lies along each of the first k components.

    >>> explained_ratio([[2, 0], [-2, 0], [0, 1], [0, -1]], k=1).round(6)
    array([0.8])
    """
    total = float(_centred(as_matrix(X, "X")).var(axis=0, ddof=1).sum())
    if not total:
        raise ValueError("every sample of X is the same, so there is no variance to explain")
    return pca(X, k).variances / total


def scores(Q: ArrayLike, components: ArrayLike, mean: ArrayLike) -> Floats:
    """Each row's coordinates along the components; `mean` is that of the data they came from.

    >>> scores([[4, 5]], [[0.6, 0.8]], mean=[1, 1]).round(6)
    array([[5.]])
    """
    W = as_matrix(components, "components")
    return (as_matrix(Q, "Q", W.shape[1]) - as_vector(mean, "mean", W.shape[1])) @ W.T


def reconstruct(Z: ArrayLike, components: ArrayLike, mean: ArrayLike) -> Floats:
    """The points whose scores are the rows of Z.

    >>> reconstruct([[5]], [[0.6, 0.8]], mean=[1, 1])
    array([[4., 5.]])
    """
    W = as_matrix(components, "components")
    return as_matrix(Z, "Z", len(W)) @ W + as_vector(mean, "mean", W.shape[1])


def _with_room_for(X: ArrayLike, k: int) -> Floats:
    X = as_matrix(X, "X")
    if as_count(k, "k") > min(X.shape):
        raise ValueError(f"k is {k}, but X of shape {X.shape} has {min(X.shape)} components")
    return X


def _centred(X: Floats) -> Floats:
    if len(X) < 2:
        raise ValueError("X has one sample, and a variance needs at least two")
    C: Floats = X - X[0]  # first, so that a constant feature comes out as exactly 0
    C -= C.mean(axis=0)
    if not np.isfinite(np.einsum("ij,ij->", C, C)):
        raise ValueError("X is so spread out that its variance overflows; rescale it")
    return C


def _signed(rows: Floats) -> Floats:
    """Either sign is right; choosing one makes results repeatable."""
    largest = np.take_along_axis(rows, np.abs(rows).argmax(axis=1, keepdims=True), axis=1)
    return np.where(largest < 0, 0 - rows, rows)
