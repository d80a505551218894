"""The perceptron's rule as a gradient step, and Novikoff's bound, for three weights."""

import sympy as sp

w = sp.Matrix(sp.symbols("w_0:3", real=True))
x = sp.Matrix(sp.symbols("x_0:3", real=True))
u = sp.Matrix(sp.symbols("u_0:3", real=True))  # a unit vector that separates the data
y, t = sp.symbols("y t", real=True)  # the output and the target, each 0 or 1
label = sp.Symbol("ell", real=True)  # the target written as ±1
eta, R, gamma, k = sp.symbols("eta R gamma k", positive=True)


def criterion() -> sp.Expr:
    """The loss on one row: how far its sum is on the wrong side of zero, or 0 if y is right.

    >>> criterion().subs({y: 1, t: 0})
    w_0*x_0 + w_1*x_1 + w_2*x_2
    """
    return (y - t) * w.dot(x)


def updated_weights() -> sp.Matrix:
    """One step down the criterion's gradient, with the output y held fixed.

    >>> updated_weights()[1]
    -eta*x_1*(-t + y) + w_1
    """
    return w - eta * criterion().diff(w)


def corrected_weights() -> sp.Matrix:
    """That step after a mistake, with η = 1 and the target written as the label ±1.

    >>> corrected_weights()[1]
    ell*x_1 + w_1
    """
    return updated_weights().subs({eta: 1, t: (1 + label) / 2, y: (1 - label) / 2}).expand()


def gain(quantity: sp.Expr) -> sp.Expr:
    """What one correction adds to a function of the weights.

    >>> gain(w[0] ** 2)
    2*ell*w_0*x_0 + x_0**2
    """
    after = quantity.subs(dict(zip(w, corrected_weights())), simultaneous=True)
    return sp.expand(after - quantity).subs(label**2, 1)


def mistake_bound() -> sp.Expr:
    """The most updates k that allow u·w ≥ kγ and ‖w‖² ≤ kR², given that u·w ≤ ‖w‖.

    >>> mistake_bound()
    R**2/gamma**2
    """
    (bound,) = sp.solve(sp.Eq(k * gamma, sp.sqrt(k * R**2)), k)
    return bound
