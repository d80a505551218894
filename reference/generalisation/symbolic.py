"""The parts of the expected error, the ridge estimator, and the peak of double descent."""

from functools import cache

import sympy as sp

from lemmata.reference.descent.symbolic import real_matrix

f, mu = sp.symbols("f mu", real=True)
sigma, tau, lam = sp.symbols("sigma tau lambda", positive=True)
n, p = sp.symbols("n p", positive=True, integer=True)


def expected_squared_error() -> sp.Expr:
    """E(target − prediction)², for any two independent variables with these means and deviations.

    The target has mean f and deviation σ; over training sets, the prediction has μ and τ.

    >>> expected_squared_error()
    f**2 - 2*f*mu + mu**2 + sigma**2 + tau**2
    """
    u, v = sp.symbols("u v")  # standardised: the moments of order 0, 1 and 2 are 1, 0 and 1
    moment = (1, 0, 1)
    squared = sp.Poly(((f + sigma * u) - (mu + tau * v)) ** 2, u, v)
    return sp.Add(*(c * moment[i] * moment[j] for (i, j), c in squared.terms()))


def ridge_loss(X: sp.Matrix, y: sp.Matrix, penalty: sp.Expr = lam) -> sp.Expr:
    """The squared residuals, plus the penalty on the squared weights.

    >>> ridge_loss(real_matrix("x", 1, 1), real_matrix("y", 1))
    lambda*w_1**2 + (w_1*x_11 - y_1)**2
    """
    w = real_matrix("w", X.cols)
    residual = X * w - y
    return residual.dot(residual) + penalty * w.dot(w)


def ridge_gradient(X: sp.Matrix, y: sp.Matrix, penalty: sp.Expr = lam) -> sp.Matrix:
    """The gradient of `ridge_loss` in the weights.

    >>> ridge_gradient(real_matrix("x", 1, 1), real_matrix("y", 1))
    Matrix([[2*lambda*w_1 + 2*x_11*(w_1*x_11 - y_1)]])
    """
    return real_matrix("w", X.cols).applyfunc(ridge_loss(X, y, penalty).diff)


def ridge_solution(X: sp.Matrix, y: sp.Matrix, penalty: sp.Expr = lam) -> sp.Matrix:
    """Where that gradient is zero, for a positive penalty.

    >>> ridge_solution(real_matrix("x", 1, 1), real_matrix("y", 1))
    Matrix([[x_11*y_1/(lambda + x_11**2)]])
    """
    w = real_matrix("w", X.cols)
    (solution,) = sp.linsolve(list(ridge_gradient(X, y, penalty).expand()), list(w))
    return sp.Matrix(solution)


def least_norm_solution(X: sp.Matrix, y: sp.Matrix) -> sp.Matrix:
    """The shortest w at which the squared error is stationary, by Lagrange's method.

    >>> least_norm_solution(sp.Matrix([[1, 2]]), sp.Matrix([5])).T
    Matrix([[1, 2]])
    """
    w, multipliers = real_matrix("w", X.cols), sp.Matrix(sp.symbols(f"nu_:{X.cols}"))
    lagrangian = w.dot(w) + multipliers.dot(ridge_gradient(X, y, 0))
    unknowns = [*w, *multipliers]
    (solution,) = sp.linsolve([sp.expand(lagrangian.diff(u)) for u in unknowns], unknowns)
    return sp.Matrix(solution[: X.cols])


@cache
def noise_amplification() -> sp.Expr:
    """E‖w‖² when p Gaussian features are fitted to n > p + 1 targets of pure, unit noise.

    A weight's variance is one over the squared distance of its column from the other columns,
    and that is χ² with n − p + 1 degrees of freedom.

    >>> noise_amplification()
    p/(n - p - 1)
    """
    x, spare = sp.symbols("x spare", positive=True)
    density = x ** (spare / 2) * sp.exp(-x / 2)  # χ² with spare + 2 degrees, unnormalised
    mean = sp.integrate(density / x, (x, 0, sp.oo)) / sp.integrate(density, (x, 0, sp.oo))
    return p * sp.gammasimp(mean).subs(spare, (n - p + 1) - 2)
