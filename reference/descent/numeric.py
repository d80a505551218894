"""Gradient descent, on any function and on the mean squared error of a linear model."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import (
    Floats,
    Integers,
    as_array,
    as_count,
    as_matrix,
    as_positive,
    as_samples,
    as_vector,
)

Gradient = Callable[[Floats], ArrayLike]


def step_downhill(x: Floats, slope: ArrayLike, eta: float) -> Floats:
    """x − η·slope, unless that has left the range of floating point.

    >>> step_downhill(np.array([1.0, 1.0]), [2, -2], eta=0.25).tolist()
    [0.5, 1.5]
    """
    slope = np.asarray(slope)
    if slope.shape != x.shape:
        raise ValueError(f"the gradient has shape {slope.shape}, but the point {x.shape}")
    moved: Floats = x - eta * slope
    if not np.isfinite(moved).all():
        raise ValueError(
            f"descent diverged, or reached a point with no gradient: try an eta below {eta:g}"
        )
    return moved


def _iterates(grad: Gradient, x0: ArrayLike, eta: float, steps: int) -> Iterator[Floats]:
    x, eta = as_array(x0, "x0").copy(), as_positive(eta, "eta")
    yield x
    for _ in range(as_count(steps, "steps", least=0)):
        with np.errstate(all="ignore"):  # the step reports divergence
            x = step_downhill(x, grad(x.copy()), eta)
        yield x


def gradient_descent(grad: Gradient, x0: ArrayLike, eta: float, steps: int) -> Floats:
    """Where `steps` updates x ← x − η·grad(x) lead from x0.

    >>> gradient_descent(lambda x: 2 * x, [8, -4], eta=0.25, steps=2).tolist()
    [2.0, -1.0]
    """
    return deque(_iterates(grad, x0, eta, steps), maxlen=1).pop()


def descent_path(grad: Gradient, x0: ArrayLike, eta: float, steps: int) -> Floats:
    """Every point that gradient descent visits, x0 first.

    >>> descent_path(lambda x: 2 * x, [8], eta=0.25, steps=2).tolist()
    [[8.0], [4.0], [2.0]]
    """
    return np.array(list(_iterates(grad, x0, eta, steps)))


def finite_differences(f: Callable[[Floats], float], x: ArrayLike, h: float = 1e-5) -> Floats:
    """Estimate the gradient by (f(x + h) − f(x − h)) / 2h along each axis.

    The default h balances the formula's error, near h², against rounding, near 1e-16 / h,
    for values of ordinary size.

    >>> finite_differences(lambda x: x @ x, [1, 3]).round(6).tolist()
    [2.0, 6.0]
    """
    x, h = as_array(x, "x"), as_positive(h, "h")
    rises, runs = np.empty(x.shape), (x + h) - (x - h)  # 2h, as floating point has it
    if not runs.all():
        raise ValueError(f"a step of h = {h:g} is lost in rounding beside x: choose a larger one")
    for axis in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[axis] = h
        rises[axis] = as_array(f(x + nudge) - f(x - nudge), "the value of f near x", ndim=0)
    return rises / runs


def mse(w: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """The mean of (wᵀx − y)² over the rows x of X. For a bias, give X a column of ones.

    >>> mse([2], [[1], [2]], [2, 2])
    2.0
    """
    X, y = as_samples(X, y)
    errors = X @ as_vector(w, "w", length=X.shape[1]) - y
    return float(np.mean(errors**2))


def mse_gradient(w: ArrayLike, X: ArrayLike, y: ArrayLike) -> Floats:
    """The gradient of `mse` with respect to w.

    >>> mse_gradient([2], [[1], [2]], [2, 2]).tolist()
    [4.0]
    """
    X, y = as_samples(X, y)
    errors = X @ as_vector(w, "w", length=X.shape[1]) - y
    return 2 * (errors @ X) / len(X)


def mse_smoothness(X: ArrayLike) -> float:
    """L, the greatest curvature of the MSE surface. Batch descent converges for η < 2/L.

    >>> mse_smoothness([[2, 0], [0, 1]])
    4.0
    """
    X = as_matrix(X, "X")
    return 2 * float(np.linalg.norm(X, ord=2)) ** 2 / len(X)


def least_squares(X: ArrayLike, y: ArrayLike) -> Floats:
    """The weights of least MSE; the shortest of them, if several fit equally well.

    >>> least_squares([[1, 0], [1, 1], [1, 2]], [1, 3, 5]).round(6).tolist()
    [1.0, 2.0]
    """
    # Solving the normal equations XᵀXw = Xᵀy as written would lose twice as many digits.
    return np.linalg.lstsq(*as_samples(X, y), rcond=None)[0].astype(np.float64)


def delta_rule(w: ArrayLike, x: ArrayLike, y: float, eta: float) -> Floats:
    """w + η(y − wᵀx)x: one step down half the squared error of one sample.

    >>> delta_rule([0, 0], [1, 2], y=1, eta=0.5).tolist()
    [0.5, 1.0]
    """
    w = as_vector(w, "w")
    x = as_vector(x, "x", length=len(w))
    error = w @ x - as_array(y, "y", ndim=0)
    return step_downhill(w, error * x, as_positive(eta, "eta"))


def batches(
    samples: int, epochs: int, size: int | None = None, rng: np.random.Generator | None = None
) -> Iterator[Integers]:
    """The rows for each step: every row once an epoch, `size` at a time (by default, all).

    With a generator, each epoch is shuffled afresh; without one, rows come in order.

    >>> [rows.tolist() for rows in batches(3, epochs=2, size=2)]
    [[0, 1], [2], [0, 1], [2]]
    """
    samples = as_count(samples, "samples")
    size = samples if size is None else as_count(size, "the batch size")
    for _ in range(as_count(epochs, "epochs", least=0)):
        order = np.arange(samples) if rng is None else rng.permutation(samples)
        for start in range(0, samples, size):
            yield order[start : start + size]


def mse_descent(
    X: ArrayLike,
    y: ArrayLike,
    eta: float,
    epochs: int,
    *,
    batch_size: int | None = None,
    w0: ArrayLike | None = None,
    rng: np.random.Generator | None = None,
) -> Floats:
    """The weights at the start (zero, or w0) and after each step down the MSE, one set a row.

    This is batch descent by default, stochastic descent with a `batch_size` of 1, and mini-batch
    descent in between.

    >>> mse_descent([[1], [1]], [2, 6], eta=0.25, epochs=2).tolist()
    [[0.0], [2.0], [3.0]]
    >>> mse_descent([[1], [1]], [2, 6], eta=0.25, epochs=1, batch_size=1).tolist()
    [[0.0], [1.0], [3.5]]
    """
    X, y = as_samples(X, y)
    eta = as_positive(eta, "eta")
    path = [np.zeros(X.shape[1]) if w0 is None else as_vector(w0, "w0", length=X.shape[1])]
    with np.errstate(all="ignore"):  # the step reports divergence
        for rows in batches(len(X), epochs, batch_size, rng):
            w = path[-1]
            path.append(step_downhill(w, mse_gradient(w, X[rows], y[rows]), eta))
    return np.array(path)
