"""The dual problem, derived from the Lagrangian, and feature maps, derived from their kernels."""

import sympy as sp

from lemmata.reference.descent.symbolic import real_matrix

b, x, z = sp.symbols("b x z", real=True)
C, gamma = sp.symbols("C gamma", positive=True)
c = sp.Symbol("c", nonnegative=True)
vector = real_matrix


def samples(rows: int, columns: int) -> tuple[sp.Matrix, sp.Matrix]:
    """A general X and y.

    >>> samples(1, 2)
    (Matrix([[x_11, x_12]]), Matrix([[y_1]]))
    """
    return real_matrix("x", rows, columns), vector("y", rows)


def lagrangian(X: sp.Matrix, y: sp.Matrix, soft: bool = False) -> sp.Expr:
    """½‖w‖², less α times each constraint y(w·x + b) − 1 ≥ 0.

    A soft margin lets each constraint fall short by ξ, at a cost Cξ; μ is the multiplier of ξ ≥ 0.

    >>> lagrangian(*samples(1, 1))
    -alpha_1*(y_1*(b + w_1*x_11) - 1) + w_1**2/2
    """
    w, alpha, mu = vector("w", X.cols), vector("alpha", X.rows), vector("mu", X.rows)
    xi = vector("xi", X.rows) if soft else sp.zeros(X.rows, 1)
    constraints = [y[i] * (w.dot(X.row(i)) + b) - 1 + xi[i] for i in range(X.rows)]
    return w.dot(w) / 2 + C * sum(xi) - alpha.dot(constraints) - mu.dot(xi)


def stationary_point(X: sp.Matrix, y: sp.Matrix, soft: bool = False) -> dict[sp.Symbol, sp.Expr]:
    """The w, and for a soft margin the μ, that make the Lagrangian stationary in w and ξ.

    >>> stationary_point(*samples(1, 1), soft=True)
    {mu_1: C - alpha_1, w_1: alpha_1*x_11*y_1}
    """
    L, w = lagrangian(X, y, soft), vector("w", X.cols)
    xi, mu = (vector("xi", X.rows), vector("mu", X.rows)) if soft else ([], [])
    return dict(sp.solve([L.diff(variable) for variable in (*w, *xi)], [*w, *mu]))


def balance(X: sp.Matrix, y: sp.Matrix) -> sp.Expr:
    """What must be zero for the Lagrangian to be stationary in b.

    >>> balance(*samples(2, 1))
    alpha_1*y_1 + alpha_2*y_2
    """
    return -lagrangian(X, y).diff(b)


def dual(X: sp.Matrix, y: sp.Matrix, soft: bool = False) -> sp.Expr:
    """The Lagrangian at its stationary point, where the term in b is zero by `balance`.

    >>> dual(*samples(1, 1))
    -alpha_1**2*x_11**2*y_1**2/2 + alpha_1
    """
    at_best = lagrangian(X, y, soft).subs(stationary_point(X, y, soft))
    return sp.expand(at_best + b * balance(X, y))


def polynomial_kernel(u: sp.Matrix, v: sp.Matrix, degree: int) -> sp.Expr:
    """(c + u·v)^degree.

    >>> polynomial_kernel(vector("x", 1), vector("z", 1), 2)
    (c + x_1*z_1)**2
    """
    return (c + u.dot(v)) ** degree


def polynomial_feature_map(u: sp.Matrix, degree: int) -> sp.Matrix:
    """Expand K(u, v). Each term is a·m(u)·m(v) for some monomial m, so √a·m(u) is a feature.

    >>> polynomial_feature_map(vector("x", 1), 2).T
    Matrix([[c, sqrt(2)*sqrt(c)*x_1, x_1**2]])
    """
    ones = sp.ones(len(u), 1)
    terms = sp.Poly(polynomial_kernel(u, ones, degree), *u).terms(order="grlex")
    terms.sort(key=lambda term: sum(term[0]))
    return sp.Matrix([sp.sqrt(a) * sp.prod(map(sp.Pow, u, powers)) for powers, a in terms])


def rbf_kernel(u: sp.Matrix, v: sp.Matrix) -> sp.Expr:
    """exp(−γ‖u − v‖²).

    >>> rbf_kernel(sp.Matrix([x]), sp.Matrix([z]))
    exp(-gamma*(x - z)**2)
    """
    return sp.exp(-gamma * (u - v).dot(u - v))


def rbf_feature(k: int | sp.Symbol) -> sp.Expr:
    """Feature k of a number x, from term k of the Taylor series of the kernel's mixed factor.

    >>> rbf_feature(1)
    sqrt(2)*sqrt(gamma)*x*exp(-gamma*x**2)
    """
    kernel = rbf_kernel(sp.Matrix([x]), sp.Matrix([z]))
    alone = kernel.subs(z, 0)
    rate = sp.expand(kernel.args[0]).coeff(x * z)  # the mixed factor is exp(rate·xz)
    return alone * sp.sqrt(rate**k / sp.factorial(k)) * x**k
