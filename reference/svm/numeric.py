"""Support vector machines: the widest margin between labels −1 and +1.

Without `C` the margin is hard. With it, each unit by which y·f(x) falls short of 1 costs C.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, Integers, as_array, as_matrix, as_positive, as_vector
from lemmata.reference.labels import column_names
from lemmata.reference.svm.machines import Kernel, KernelMachine, as_labelled, kernel_matrix
from lemmata.reference.svm.precision import solve_kernel, solve_linear


@dataclass(frozen=True)
class LinearSVM:
    """The plane w·x + b = 0, and each row's multiplier α, with w = Σ αᵢyᵢxᵢ."""

    w: Floats
    b: float
    alpha: Floats

    @property
    def support(self) -> Integers:
        """The rows with α > 0. Where rows tie, as duplicates do, not all of them need be here."""
        return np.flatnonzero(self.alpha)


def linear_svm(X: ArrayLike, y: ArrayLike, C: float | None = None) -> LinearSVM:
    """Minimise ½‖w‖² + C·Σ max(0, 1 − y(w·x + b)), or without C, ½‖w‖² with no shortfall.

    The result is the optimum to 1e-8 in each y(w·x + b), rounded to floats. Data with no hard
    margin raises `Inseparable`. Where several biases are equally good, b is the middle one.

    >>> machine = linear_svm([[0], [1], [3]], [-1, -1, 1])
    >>> machine.alpha.round(9).tolist(), machine.support.tolist()
    ([0.0, 0.5, 0.5], [1, 2])
    """
    X, y, cost = _as_problem(X, y, C)
    alpha, w, b = solve_linear(X, y, cost)
    if C is None and (y * (X @ w + b)).min() < 0.99:
        raise ValueError(
            "the classes are separable, but by a margin so thin beside their distance from the "
            "origin that floats cannot write the plane down: centre X, or give C"
        )
    return LinearSVM(w, b, alpha)


def svm_fit(X: ArrayLike, y: ArrayLike, C: float | None = None) -> tuple[Floats, float]:
    """The (w, b) of `linear_svm`.

    >>> svm_fit([[1], [3]], [-1, 1])
    (array([1.]), -2.0)
    """
    machine = linear_svm(X, y, C)
    return machine.w, machine.b


def kernel_svm(X: ArrayLike, y: ArrayLike, kernel: Kernel, C: float | None = None) -> KernelMachine:
    """The widest margin in a kernel's feature space, to 1e-6 in each y·f(x).

    >>> X, y = [[-1], [0], [1]], [1, -1, 1]
    >>> kernel_svm(X, y, lambda A, B: (A @ B.T) ** 2).scores([[2]]).tolist()
    [7.0]
    """
    columns = column_names(X)
    X, y, cost = _as_problem(X, y, C)
    K = kernel_matrix(kernel, X, X)
    _require_gram_matrix(K)
    return KernelMachine(kernel, X, y, *solve_kernel(K, y, cost), columns)


def geometric_margin(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float) -> float:
    """The least distance of a row from the plane, counted negative on the wrong side.

    >>> geometric_margin([[1], [4]], [-1, 1], w=[10], b=-20)
    1.0
    """
    w, margins = _functional_margins(X, y, w, b)
    if not w.any():
        raise ValueError("w is zero, so there is no plane")
    return float(margins.min() / math.hypot(*w))


def primal_objective(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float, C: float) -> float:
    """½‖w‖² + C·Σ max(0, 1 − y(w·x + b)).

    >>> primal_objective([[1], [3]], [-1, 1], w=[1], b=0, C=10)
    20.5
    """
    w, margins = _functional_margins(X, y, w, b)
    return float(w @ w / 2 + as_positive(C, "C") * np.maximum(0, 1 - margins).sum())


def dual_objective(K: ArrayLike, y: ArrayLike, alpha: ArrayLike) -> float:
    """Σαᵢ − ½ ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ, for the Gram matrix K. The linear machine's is XXᵀ.

    >>> dual_objective([[1, 3], [3, 9]], [-1, 1], alpha=[0.5, 0.5])
    0.5
    """
    alpha = as_vector(alpha, "alpha")
    K, y = as_labelled(as_matrix(K, "K", columns=len(alpha)), as_vector(y, "y", len(alpha)))
    return float(alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2)


def _functional_margins(
    X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float
) -> tuple[Floats, Floats]:
    X, y = as_labelled(X, y)
    w = as_vector(w, "w", length=X.shape[1])
    return w, y * (X @ w + as_array(b, "b", ndim=0))


def _as_problem(X: ArrayLike, y: ArrayLike, C: float | None) -> tuple[Floats, Floats, float]:
    X, y = as_labelled(X, y)
    if y.min() == y.max():
        raise ValueError(f"y must hold both -1 and 1, but every label is {y[0]:g}")
    return X, y, math.inf if C is None else as_positive(C, "C")


def _require_gram_matrix(K: Floats) -> None:
    """Without this the dual is not concave, and a point that meets KKT need not be its top."""
    rounding = 1e-9 * len(K) * abs(K).max() + np.finfo(float).tiny
    if abs(K - K.T).max() > rounding:
        raise ValueError("the kernel is not symmetric")
    try:
        np.linalg.cholesky(K + rounding * np.eye(len(K)))
    except np.linalg.LinAlgError:
        raise ValueError("the kernel is not positive semidefinite on X") from None
