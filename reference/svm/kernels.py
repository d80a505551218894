"""Kernels, and the feature maps whose dot products they are."""

import math
from collections import Counter
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import (
    Floats,
    as_count,
    as_matrix,
    as_non_negative,
    as_positive,
    as_vector,
)
from lemmata.reference.neighbours import squared_distances

MOST_FEATURES = 100_000


def polynomial_kernel(A: ArrayLike, B: ArrayLike, c: float, degree: int) -> Floats:
    """K[i, j] = (c + aᵢ·bⱼ)^degree, for c ≥ 0.

    >>> polynomial_kernel([[1, 2]], [[3, 4], [0, 0]], c=1, degree=2).tolist()
    [[144.0, 1.0]]
    """
    A = as_matrix(A, "A")
    B = as_matrix(B, "B", columns=A.shape[1])
    c, degree = as_non_negative(c, "c"), as_count(degree, "degree")
    with np.errstate(all="ignore"):
        K = A @ B.T
        K += c
        K **= degree
    if not np.isfinite(K).all():
        raise ValueError(f"the kernel overflows at degree {degree}: scale the features down")
    return K


def rbf_kernel(A: ArrayLike, B: ArrayLike, gamma: float) -> Floats:
    """K[i, j] = exp(−γ‖aᵢ − bⱼ‖²).

    >>> rbf_kernel([[0, 0]], [[0, 0], [1, 1]], gamma=0.5).round(4).tolist()
    [[1.0, 0.3679]]
    """
    K = squared_distances(A, B)
    K *= -as_positive(gamma, "gamma")
    return np.exp(K, out=K)


def polynomial_feature_map(X: ArrayLike, c: float, degree: int) -> Floats:
    """Each row's φ(x), whose dot products are the polynomial kernel: its scaled monomials.

    >>> polynomial_feature_map([[3]], c=2, degree=2).round(12).tolist()
    [[2.0, 6.0, 9.0]]
    """
    X, degree = as_matrix(X, "X"), as_count(degree, "degree")
    padded = np.insert(X, 0, math.sqrt(as_non_negative(c, "c")), axis=1)
    count = math.comb(X.shape[1] + degree, degree)
    if count > MOST_FEATURES:
        raise ValueError(f"the map has {count:,} features, over {MOST_FEATURES:,}: use the kernel")
    columns = []
    for factors in combinations_with_replacement(range(padded.shape[1]), degree):
        repeats = math.prod(map(math.factorial, Counter(factors).values()))
        columns.append(
            math.sqrt(math.factorial(degree) / repeats) * padded[:, factors].prod(axis=1)
        )
    return np.column_stack(columns)


def rbf_feature_map(x: ArrayLike, gamma: float, terms: int) -> Floats:
    """For each number x, the first of the RBF kernel's endless features, e^(−γx²)·xᵏ·√((2γ)ᵏ/k!).

    >>> rbf_feature_map([0], gamma=1, terms=3).tolist()
    [[1.0, 0.0, 0.0]]
    """
    x, gamma = as_vector(x, "x"), as_positive(gamma, "gamma")
    ratios = np.outer(x, np.sqrt(2 * gamma / np.arange(1, as_count(terms, "terms"))))
    factors: Floats = np.c_[np.exp(-gamma * x**2), ratios]
    return factors.cumprod(axis=1)
