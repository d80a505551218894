"""Proves that two SymPy expressions are equal."""

import sympy as sp


def proves_equal(left: sp.Basic, right: sp.Basic) -> bool:
    """True only if `left` equals `right` wherever both are defined; False means "not proved"."""
    if isinstance(left, sp.MatrixBase) or isinstance(right, sp.MatrixBase):
        left, right = sp.Matrix(left), sp.Matrix(right)
        return left.shape == right.shape and all(map(proves_equal, left, right))
    difference = sp.sympify(left - right, strict=True)
    rewrites = (sp.expand, lambda e: sp.cancel(sp.expand(e.rewrite(sp.exp))), sp.simplify)
    return any(rewrite(difference) == 0 for rewrite in rewrites)
