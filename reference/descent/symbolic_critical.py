"""Finds where a formula's gradient is zero, and what kind of point each is."""

from typing import Literal, NamedTuple

import sympy as sp

from lemmata.reference.descent.symbolic import Variables, as_real_function
from lemmata.reference.signs import eigenvalue_signs, may_be_real, rank
from lemmata.reference.systems import real_solutions

Kind = Literal["minimum", "maximum", "saddle", "undecided"]


class CriticalPoint(NamedTuple):
    at: tuple[sp.Expr, ...]  # on a whole curve of such points, some variables remain free
    kind: Kind  # "undecided" where the second derivatives do not settle it


def critical_points(f: sp.Expr, variables: Variables = None) -> list[CriticalPoint]:
    """The real zeros of the gradient, in order, classified by the Hessian.

    None is missed if the gradient holds ratios of polynomials with rational coefficients, and has
    finitely many complex zeros. Otherwise these are the ones SymPy finds: of a periodic function,
    one period.

    >>> x = sp.Symbol("x")
    >>> critical_points(x**3 - 3 * x)
    [CriticalPoint(at=(-1,), kind='maximum'), CriticalPoint(at=(1,), kind='minimum')]
    """
    function = as_real_function(f, variables)
    curvature, points = function.hessian(), []
    for root in real_solutions(list(function.gradient()), function.reals):
        if may_be_real(function.f.subs(root)):
            at = tuple(function.restored(root[real]) for real in function.reals)
            points.append(CriticalPoint(at, _kind(curvature.subs(root))))
    return sorted(points, key=lambda point: [rank(value) for value in point.at])


def _kind(curvature: sp.Matrix) -> Kind:
    if curvature.has(sp.DiracDelta) or not all(map(may_be_real, curvature)):
        return "undecided"
    bends = eigenvalue_signs(curvature)
    if bends == {1}:
        return "minimum"
    if bends == {-1}:
        return "maximum"
    return "saddle" if bends >= {-1, 1} else "undecided"
