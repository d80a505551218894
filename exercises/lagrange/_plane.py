"""What the exercises on curves in the plane share."""

import sympy as sp

from lemmata.reference.signs import sign

x, y = sp.symbols("x y", real=True)


def at(expression: sp.Expr, point: sp.Matrix) -> sp.Expr:
    """The value at a typed point, multiplied out so that surds cancel."""
    return sp.radsimp(expression.xreplace({x: point[0], y: point[1]})).expand()


def sign_at(expression: sp.Expr, point: sp.Matrix) -> int:
    """−1, 0 or 1. A plain comparison cannot tell that (cos 1, sin 1) is on the unit circle."""
    return sign(at(expression, point)) or 0


def gradient(expression: sp.Expr) -> sp.Matrix:
    return sp.Matrix([expression.diff(x), expression.diff(y)])


def multiplier(f: sp.Expr, g: sp.Expr) -> sp.Expr:
    """The λ that brings λ∇g nearest to ∇f, at any point where ∇g is not zero."""
    return gradient(f).dot(gradient(g)) / gradient(g).dot(gradient(g))


def is_stationary(f: sp.Expr, point: sp.Matrix) -> bool:
    return not any(sign_at(slope, point) for slope in gradient(f))
