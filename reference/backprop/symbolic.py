"""Activations, losses and networks as formulas, which SymPy differentiates."""

import sympy as sp

z = sp.Symbol("z", real=True)


def sigmoid(z: sp.Expr = z) -> sp.Expr:
    """The logistic function.

    >>> sigmoid(0)
    1/2
    """
    return 1 / (1 + sp.exp(-z))


def sigmoid_derivative(z: sp.Expr = z) -> sp.Expr:
    """The slope of the logistic function at z, which may be any expression or number.

    >>> sigmoid_derivative(z)
    exp(-z)/(1 + exp(-z))**2
    """
    u = sp.Dummy(real=True)
    return sigmoid(u).diff(u).subs(u, z)
