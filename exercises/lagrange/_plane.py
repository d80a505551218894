"""What the exercises on curves in the plane share."""

import sympy as sp

x, y = sp.symbols("x y", real=True)


def at(expression: sp.Expr, point: sp.Matrix) -> sp.Expr:
    """The value at a typed point, multiplied out so that surds cancel."""
    return sp.radsimp(expression.xreplace({x: point[0], y: point[1]})).expand()


def gradient(expression: sp.Expr) -> sp.Matrix:
    return sp.Matrix([expression.diff(x), expression.diff(y)])


def parallel_at(f: sp.Expr, g: sp.Expr, point: sp.Matrix) -> bool:
    return bool(at(sp.Matrix.hstack(gradient(f), gradient(g)).det(), point) == 0)
