"""The Widrow-Hoff rule, what is built on it, and the Wiener solution that it approaches.

A step is w ← w + 2μ(d − wᵀx)x: where a text writes a rate α with no 2, α = 2μ.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from lemmata.reference.arrays import (
    Floats,
    Integers,
    as_count,
    as_matrix,
    as_positive,
    as_samples,
    as_vector,
    with_bias_input,
)
from lemmata.reference.descent.numeric import least_squares

_DIVERGED = "the weights diverge with mu = {:g}; any mu below {:.3g} is safe"


@dataclass(frozen=True)
class Adaptation:
    """`errors[n]` is d − wᵀx for sample n, before the weights learn from it."""

    weights: Floats
    errors: Floats
    path: Floats  # if traced, `path[n]` holds the weights after n samples; else only the start


@np.errstate(over="ignore", invalid="ignore")
def adapt(
    X: ArrayLike, d: ArrayLike, mu: float, w0: ArrayLike | None = None, *, trace: bool = False
) -> Adaptation:
    """One pass in order, from `w0` or from zero, with no bias.

    >>> adapt([[1], [1], [1]], [8, 8, 8], mu=0.25).errors
    array([8., 4., 2.])
    """
    X, d = as_samples(X, d, "d")
    mu = as_positive(mu, "mu")
    w = _start(w0, X)
    errors, path = [], [w]
    for x, desired in zip(X, d):
        error = desired - w.dot(x)
        w = w + 2 * mu * error * x
        errors.append(error)
        if trace:
            path.append(w)
    if not np.isfinite(w).all():
        raise ValueError(_DIVERGED.format(mu, safe_step(X)))
    return Adaptation(w, np.array(errors), np.array(path))


def lms(X: ArrayLike, d: ArrayLike, mu: float) -> Floats:
    """The weights after one pass in order from zero.

    >>> lms([[1, 0], [0, 2]], [1, 1], mu=0.25)
    array([0.5, 1. ])
    """
    return adapt(X, d, mu).weights


def adaline(X: ArrayLike, y: ArrayLike, mu: float, epochs: int) -> Floats:
    """Weights (b, w…) that fit the labels ±1 with the weighted sum itself, before any threshold.

    >>> adaline([[-1, -1], [-1, 1], [1, -1], [1, 1]], [-1, 1, 1, 1], 0.005, 300).round(1)
    array([0.5, 0.5, 0.5])
    """
    X, y = as_samples(X, y, among=(-1, 1))
    X = with_bias_input(X)
    w = np.zeros(X.shape[1])
    for _ in range(as_count(epochs, "epochs")):
        w = adapt(X, y, mu, w).weights
    _require_settled(y - X @ w, X, y, mu)
    return w


def adaline_predict(X: ArrayLike, w: ArrayLike) -> Integers:
    """+1 for each row where b + w·x > 0, else −1.

    >>> adaline_predict([[-1, -1], [-1, 1]], [0.5, 0.5, 0.5]).tolist()
    [-1, 1]
    """
    X = with_bias_input(as_matrix(X, "X"))
    return np.where(X @ as_vector(w, "w", length=X.shape[1]) > 0, 1, -1)


def delay_line(signal: ArrayLike, taps: int) -> Floats:
    """Row n holds the signal's latest `taps` values, newest first, with silence before it began.

    The result is a read-only view, so that it takes no more memory than the signal.

    >>> delay_line([1, 2, 3], taps=2).tolist()
    [[1.0, 0.0], [2.0, 1.0], [3.0, 2.0]]
    """
    taps = as_count(taps, "taps")
    padded = np.r_[np.zeros(taps - 1), as_vector(signal, "signal")]
    return sliding_window_view(padded, taps)[:, ::-1]


def adaptive_filter(signal: ArrayLike, desired: ArrayLike, taps: int, mu: float) -> Adaptation:
    """Learn, as the samples arrive, the filter that turns `signal` into `desired`.

    The filter's output is `desired` minus the errors. To cancel noise, pass a recording of the
    noise alone as `signal`: the errors are then `desired` without it.

    >>> adaptive_filter([1, 0, 0], [3, 2, 0], taps=2, mu=0.5).weights
    array([3., 2.])
    """
    X = delay_line(signal, taps)
    d = as_vector(desired, "desired", length=len(X))
    run = adapt(X, d, mu)
    _require_settled(run.errors, X, d, mu)
    return run


def correlations(X: ArrayLike, d: ArrayLike) -> tuple[Floats, Floats]:
    """R, the mean of xxᵀ, and p, the mean of dx.

    >>> correlations([[1], [3]], [2, 2])
    (array([[5.]]), array([4.]))
    """
    X, d = as_samples(X, d, "d")
    return X.T @ X / len(X), d @ X / len(X)


def wiener(X: ArrayLike, d: ArrayLike) -> Floats:
    """The weights of least mean squared error, which solve Rw = p; the shortest, if many do.

    >>> wiener([[1], [3]], [2, 2]).round(12)
    array([0.8])
    """
    return least_squares(*as_samples(X, d, "d"))


@np.errstate(over="ignore", invalid="ignore")
def averaged_lms(
    X: ArrayLike, d: ArrayLike, mu: float, steps: int, w0: ArrayLike | None = None
) -> Floats:
    """The weights, a row for the start and for each step, under the mean update 2μ(p − Rw).

    >>> averaged_lms([[1], [1]], [6, 10], mu=0.25, steps=2).ravel()
    array([0., 4., 6.])
    """
    R, p = correlations(X, d)
    mu = as_positive(mu, "mu")
    path = [_start(w0, R)]
    for _ in range(as_count(steps, "steps", least=0)):
        path.append(path[-1] + 2 * mu * (p - R @ path[-1]))
    if not np.isfinite(path[-1]).all():
        raise ValueError(_DIVERGED.format(mu, stability_limit(X)))
    return np.array(path)


@np.errstate(divide="ignore")
def stability_limit(X: ArrayLike) -> float:
    """1/λmax of R. Below it the averaged update converges, though LMS itself may not.

    >>> round(stability_limit([[1], [3]]), 12)
    0.2
    """
    X = as_matrix(X, "X")
    return float(len(X) / np.linalg.norm(X, ord=2) ** 2)


@np.errstate(divide="ignore")
def safe_step(X: ArrayLike) -> float:
    """1/max‖x‖². Up to it, no sample's update moves two sets of weights further apart.

    >>> safe_step([[1], [2]])
    0.25
    """
    X = as_matrix(X, "X")
    return float(1 / np.einsum("ij,ij->i", X, X).max())


def _start(w0: ArrayLike | None, X: Floats) -> Floats:
    return np.zeros(X.shape[1]) if w0 is None else as_vector(w0, "w0", length=X.shape[1])


def _require_settled(errors: Floats, X: Floats, d: Floats, mu: float) -> None:
    """Refuse a result that an unsafe step has left far worse than no weights at all."""
    if mu > safe_step(X) and np.abs(errors).mean() > 2 * np.abs(d).mean():
        raise ValueError(_DIVERGED.format(mu, safe_step(X)))
