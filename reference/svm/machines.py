"""Classifiers that see their samples only through a kernel, and the perceptron that trains one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import (
    Floats,
    Integers,
    as_array,
    as_count,
    as_matrix,
    as_samples,
)
from lemmata.reference.labels import column_names, require_column_order

Kernel = Callable[[Floats, Floats], ArrayLike]  # from two sets of rows to the matrix K[i, j]


@dataclass(frozen=True)
class KernelMachine:
    """The classifier that takes the sign of b + Σ αᵢyᵢK(xᵢ, x), with one α for each row of X.

    >>> linear = KernelMachine(lambda A, B: A @ B.T, np.eye(2), np.array([1, -1]), np.ones(2), 0.5)
    >>> linear.scores([[1, 3]]).tolist(), linear.predict([[1, 3]]).tolist()
    ([-1.5], [-1])
    """

    kernel: Kernel
    X: Floats
    y: Floats
    alpha: Floats
    b: float
    columns: tuple[object, ...] = ()  # the features' names, if X was a data frame

    @property
    def support(self) -> Integers:
        """The rows with α > 0."""
        return np.flatnonzero(self.alpha)

    def scores(self, Q: ArrayLike) -> Floats:
        require_column_order(Q, self.columns)
        Q, rows = as_matrix(Q, "Q", columns=self.X.shape[1]), self.support
        return kernel_matrix(self.kernel, Q, self.X[rows]) @ (self.alpha * self.y)[rows] + self.b

    def predict(self, Q: ArrayLike) -> Integers:
        """+1 where the score is positive, and −1 elsewhere."""
        return np.where(self.scores(Q) > 0, 1, -1)


def kernel_perceptron(
    X: ArrayLike, y: ArrayLike, kernel: Kernel, max_epochs: int = 1000
) -> KernelMachine:
    """The ±1 perceptron, without a bias, in the kernel's feature space: αᵢ counts row i's mistakes.

    >>> from lemmata.reference.svm import rbf_kernel
    >>> X, y = [[-1], [0], [1]], [1, -1, 1]
    >>> kernel_perceptron(X, y, lambda A, B: rbf_kernel(A, B, 1)).predict(X).tolist()
    [1, -1, 1]
    """
    columns = column_names(X)
    X, y = as_labelled(X, y)
    K = kernel_matrix(kernel, X, X)
    alpha = np.zeros(len(X))
    for _ in range(as_count(max_epochs, "max_epochs")):
        mistakes = alpha.sum()
        for i in range(len(X)):
            if y[i] * (K[i] @ (alpha * y)) <= 0:
                alpha[i] += 1
        if alpha.sum() == mistakes:
            return KernelMachine(kernel, X, y, alpha, b=0.0, columns=columns)
    raise ValueError(
        f"epoch {max_epochs} still had mistakes: the classes are not separable with this kernel, "
        "or need a larger max_epochs"
    )


def kernel_matrix(kernel: Kernel, A: Floats, B: Floats) -> Floats:
    """Call a user's kernel, and check what it returns.

    >>> kernel_matrix(lambda A, B: A @ B.T, np.eye(2), np.ones((1, 2))).tolist()
    [[1.0], [1.0]]
    """
    if not callable(kernel):
        raise ValueError(
            f"kernel must be a function such as lambda A, B: rbf_kernel(A, B, 1), not {kernel!r}"
        )
    K = as_array(kernel(A, B), "the kernel's result")
    if K.shape != (len(A), len(B)):
        raise ValueError(f"the kernel must return shape {(len(A), len(B))}, not {K.shape}")
    return K


def as_labelled(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Copies of some samples and their labels ±1, for a model to keep.

    >>> as_labelled([[5]], [-1])
    (array([[5.]]), array([-1.]))
    """
    X, y = as_samples(X, y, among=(-1, 1))
    return X.copy(), y.copy()
