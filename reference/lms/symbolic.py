"""The LMS rule and the Wiener solution, derived from the squared error of two weights."""

from collections.abc import Sequence

import sympy as sp

w = sp.Matrix(sp.symbols("w_1:3", real=True))
x = sp.Matrix(sp.symbols("x_1:3", real=True))
d = sp.Symbol("d", real=True)
mu, eigenvalue = sp.symbols("mu lambda", positive=True)

# The means of xxᵀ, dx and d².
R = sp.Matrix(2, 2, lambda i, j: sp.Symbol(f"R_{min(i, j) + 1}{max(i, j) + 1}", real=True))
p = sp.Matrix(sp.symbols("p_1:3", real=True))
power = sp.Symbol("P", nonnegative=True)


def squared_error(inputs: Sequence[sp.Expr] = tuple(x), desired: sp.Expr = d) -> sp.Expr:
    """The loss on one sample.

    >>> squared_error([1, 0], 3)
    (3 - w_1)**2
    """
    return (desired - w.dot(inputs)) ** 2


def expectation(expression: sp.Expr) -> sp.Expr:
    """The mean over samples of a quadratic form in x and d, for fixed weights.

    >>> expectation(x[0] * (d - x[1]))
    -R_12 + p_1
    """
    sample = sp.Matrix([*x, d])
    moments = R.row_join(p).col_join(sp.Matrix([[*p, power]]))
    return sp.expand(expression).subs(dict(zip(sample * sample.T, moments)))


def mean_squared_error() -> sp.Expr:
    """The error surface, a bowl in the weights.

    >>> mean_squared_error().subs(w[1], 0)
    P + R_11*w_1**2 - 2*p_1*w_1
    """
    return expectation(squared_error())


def descent_step(loss: sp.Expr) -> sp.Matrix:
    """The weights after a step of size μ down the gradient. On one sample's loss, this is LMS.

    >>> descent_step(squared_error())[0]
    2*mu*x_1*(d - w_1*x_1 - w_2*x_2) + w_1
    """
    return w - mu * loss.diff(w)


def wiener_solution() -> sp.Matrix:
    """The weights at which the mean squared error has no slope, if R is invertible.

    >>> wiener_solution()[0].subs(R[0, 1], 0)
    p_1/R_11
    """
    return w.subs(sp.solve(mean_squared_error().diff(w), list(w)))


def mode_factor() -> sp.Expr:
    """What an averaged step multiplies the weights' error by, along an eigenvector of R.

    >>> mode_factor()
    -2*lambda*mu + 1
    """
    on_its_axes = {R[0, 0]: eigenvalue, R[0, 1]: 0}
    return descent_step(mean_squared_error())[0].subs(on_its_axes).diff(w[0])


def stability_limit() -> sp.Expr:
    """The step at which that error stops shrinking.

    >>> stability_limit()
    1/lambda
    """
    (limit,) = sp.solve(sp.Eq(mode_factor() ** 2, 1), mu)
    return limit
