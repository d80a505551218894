"""Linear and polynomial fits, and how their error on new data depends on their size."""

import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Legendre
from numpy.polynomial.legendre import legvander
from numpy.polynomial.polyutils import mapdomain
from numpy.typing import ArrayLike

from lemmata.reference.arrays import (
    Floats,
    as_count,
    as_matrix,
    as_non_negative,
    as_samples,
    as_vector,
)
from lemmata.reference.descent import mse
from lemmata.reference.labels import column_names, require_column_order


def ridge(X: ArrayLike, y: ArrayLike, penalty: float) -> Floats:
    """The w that minimises ‖Xw − y‖² + penalty·‖w‖². No bias input is added.

    With no penalty it is the least-norm fit, as `descent.least_squares` is.

    >>> ridge([[1], [1]], [2, 4], penalty=1).round(12).tolist()
    [2.0]
    """
    X, y = as_samples(X, y)
    U, gains, Vt = _shrunk_inverse(X, penalty)
    return (y @ U * gains) @ Vt


def polynomial_features(x: ArrayLike, degree: int) -> Floats:
    """The Legendre polynomials up to `degree` at each x, once the range of x is moved to [−1, 1].

    They span the same curves as 1, x, x²…, but those are so alike that rounding spoils a fit.

    >>> polynomial_features([2000, 2010, 2020], degree=2).tolist()
    [[1.0, -1.0, 1.0], [1.0, 0.0, -0.5], [1.0, 1.0, 1.0]]
    """
    x = as_vector(x, "x")
    moved = mapdomain(x, _span(x), (-1, 1))
    return np.asarray(legvander(moved, as_count(degree, "degree", least=0)), np.float64)


def polynomial_fit(x: ArrayLike, y: ArrayLike, degree: int, penalty: float = 0) -> Legendre:
    """The ridge fit on `polynomial_features`, as a polynomial that can be called.

    >>> parabola = polynomial_fit([0, 1, 2], [1, 3, 7], degree=2)
    >>> parabola(3).round(9).item()
    13.0
    >>> parabola.convert(kind=np.polynomial.Polynomial).coef.round(9).tolist()
    [1.0, 1.0, 1.0]
    """
    x = as_vector(x, "x")
    return Legendre(ridge(polynomial_features(x, degree), y, penalty), domain=_span(x))


class Decomposition(NamedTuple):
    """Two parts of the squared error. On new noisy targets, the noise's variance is a third."""

    squared_bias: float
    variance: float


def bias_variance(predictions: ArrayLike, truth: ArrayLike) -> Decomposition:
    """Split the mean squared error of many models, with each one's predictions in a row.

    >>> bias_variance([[1], [5]], truth=[0])
    Decomposition(squared_bias=9.0, variance=4.0)
    """
    P = as_matrix(predictions, "predictions")
    truth = as_vector(truth, "truth", length=P.shape[1])
    return Decomposition(float(np.mean((P.mean(axis=0) - truth) ** 2)), float(P.var(axis=0).mean()))


def ridge_bias_variance(
    X: ArrayLike, truth: ArrayLike, noise: float, penalty: float = 0
) -> Decomposition:
    """The exact split on the rows of X, if each target is its truth plus noise of this deviation.

    >>> np.round(ridge_bias_variance([[1], [1]], truth=[0, 4], noise=1), 12).tolist()
    [4.0, 0.5]
    """
    X, truth = as_samples(X, truth, "truth")
    U, gains, Vt = _shrunk_inverse(X, penalty)
    response = X @ Vt.T * gains  # the predictions are response · Uᵀy, and U keeps noise white
    bias = response @ (truth @ U) - truth
    variance = as_non_negative(noise, "noise") ** 2 * np.sum(response**2) / len(X)
    return Decomposition(float(np.mean(bias**2)), float(variance))


def errors_by_size(
    X: ArrayLike,
    y: ArrayLike,
    X_test: ArrayLike,
    y_test: ArrayLike,
    sizes: ArrayLike,
    penalty: float = 0,
) -> Floats:
    """For each p of `sizes`, the mean squared (training, test) errors of a fit on p columns.

    >>> errors_by_size([[1, 0], [1, 1]], [0, 2], [[1, 2]], [4], sizes=[1, 2]).round(9).tolist()
    [[1.0, 9.0], [0.0, 0.0]]
    """
    require_column_order(X_test, column_names(X), "X_test")
    X, y = as_samples(X, y)
    X_test = as_matrix(X_test, "X_test", columns=X.shape[1])
    y_test = as_vector(y_test, "y_test", len(X_test))
    errors = []
    for size in np.ravel(sizes).tolist():
        p = _as_model_size(size, available=X.shape[1])
        w = ridge(X[:, :p], y, penalty)
        errors.append([mse(w, X[:, :p], y), mse(w, X_test[:, :p], y_test)])
    return np.array(errors)


def expected_test_error(beta: ArrayLike, noise: float, samples: int, size: int) -> float:
    """The expected squared error of the least-norm fit on the first `size` features.

    The features x are independent standard normals, and the target is β·x plus noise of
    deviation `noise`. Within one of the threshold, size = samples, the expectation is infinite.

    >>> [expected_test_error([0] * 9, noise=1, samples=5, size=p) for p in (2, 5, 7)]
    [2.0, inf, 6.0]
    """
    beta = as_vector(beta, "beta")
    n, p = as_count(samples, "samples"), _as_model_size(size, available=len(beta))
    unexplained = as_non_negative(noise, "noise") ** 2 + beta[p:] @ beta[p:]  # acts as noise
    unseen = max(0, 1 - n / p) * (beta[:p] @ beta[:p])  # n rows span only n of p directions
    if unexplained == 0:
        return float(unseen)
    amplification = min(n, p) / (abs(n - p) - 1) if abs(n - p) > 1 else math.inf
    return float(unseen + unexplained * (1 + amplification))


def _shrunk_inverse(X: Floats, penalty: float) -> tuple[Floats, Floats, Floats]:
    """(XᵀX + penalty·I)⁻¹Xᵀ as V·diag(gains)·Uᵀ. Forming XᵀX would lose half of the digits."""
    penalty = as_non_negative(penalty, "penalty")
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    real = s > max(X.shape) * np.finfo(float).eps * s[0]  # the rest are zeros, rounded
    return U[:, real], 1 / (s[real] + penalty / s[real]), Vt[real]


def _span(x: Floats) -> tuple[float, float]:
    if x.min() == x.max():
        raise ValueError(f"x must hold two different values, but every one is {x[0]:g}")
    return x.min(), x.max()


def _as_model_size(size: int, available: int) -> int:
    if as_count(size, "size") > available:
        raise ValueError(f"a model of size {size} needs more than the {available} features given")
    return size
