"""Projections, principal directions and cluster centres, each from the problem that it solves."""

import sympy as sp

from lemmata.reference.descent.symbolic import real_matrix

t, lam = sp.symbols("t lambda", real=True)
vector = real_matrix


def symmetric(size: int) -> sp.Matrix:
    """Any symmetric matrix.

    >>> symmetric(2).tolist()
    [[s_11, s_12], [s_12, s_22]]
    """
    return sp.Matrix(size, size, lambda i, j: sp.Symbol(f"s_{min(i, j) + 1}{max(i, j) + 1}"))


def nearest_multiple(x: sp.Matrix, u: sp.Matrix) -> sp.Expr:
    """The t that brings tu nearest to x.

    >>> nearest_multiple(sp.Matrix([2, 0]), sp.Matrix([1, 1]))
    1
    """
    (root,) = sp.solve((x - t * u).dot(x - t * u).diff(t), t)
    return root


def variance_along(X: sp.Matrix, w: sp.Matrix) -> sp.Expr:
    """The sample variance of the numbers xᵢ·w.

    >>> variance_along(sp.Matrix([[0, 0], [2, 0]]), vector("w", 2))
    2*w_1**2
    """
    along = X * w
    mean = sum(along) / X.rows
    return sp.Add(*((value - mean) ** 2 for value in along)) / (X.rows - 1)


def covariance(X: sp.Matrix) -> sp.Matrix:
    """The symmetric S for which the variance along every w is wᵀSw: half its Hessian.

    >>> covariance(sp.Matrix([[0, 0], [2, -4]])).tolist()
    [[2, -4], [-4, 8]]
    """
    w = vector("w", X.cols)
    return sp.hessian(sp.expand(variance_along(X, w)), w) / 2


def lagrangian(S: sp.Matrix, w: sp.Matrix) -> sp.Expr:
    """For the greatest wᵀSw with wᵀw = 1.

    >>> lagrangian(sp.Matrix([3]), vector("w", 1))
    -lambda*(w_1**2 - 1) + 3*w_1**2
    """
    return w.dot(S * w) - lam * (w.dot(w) - 1)


def stationarity(S: sp.Matrix, w: sp.Matrix) -> sp.Matrix:
    """The Lagrangian's gradient in w, which is zero at a principal direction.

    >>> stationarity(sp.Matrix([3]), vector("w", 1))
    Matrix([[-2*lambda*w_1 + 6*w_1]])
    """
    return sp.Matrix([lagrangian(S, w).diff(entry) for entry in w])


def best_centre(values: sp.Matrix) -> sp.Expr:
    """The number whose squared distances from `values` have the least sum.

    >>> best_centre(vector("x", 2))
    x_1/2 + x_2/2
    """
    (root,) = sp.solve(sp.Add(*((value - t) ** 2 for value in values)).diff(t), t)
    return root
