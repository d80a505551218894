"""Decides whether a formula is convex: refuted by a chord, or proved from its Hessian."""

from itertools import combinations

import numpy as np
import sympy as sp

from lemmata.reference.descent.symbolic import RealFunction, Variables, as_real_function
from lemmata.reference.descent.symbolic_points import Formulas, Region

SMOOTH = (sp.Add, sp.Mul, sp.exp, sp.sin, sp.cos, sp.sinh, sp.cosh, sp.tanh, sp.atan, sp.erf)
MOST_VARIABLES = 5  # for a proof by minors, of which there are 2ⁿ − 1


def is_convex(f: sp.Expr, variables: Variables = None) -> bool | None:
    """True if proved, False if refuted, and None if neither.

    The question is asked of every value that the symbols allow: for −log(x), make x positive.

    >>> x = sp.Symbol("x")
    >>> is_convex(sp.log(1 + sp.exp(x)) + abs(x)), is_convex(x**2 / (1 + x**2))
    (True, False)
    """
    function = as_real_function(f, variables)
    if not function.parameters():
        if function.f.is_polynomial() and not (curvature := function.hessian()).free_symbols:
            # Rounding in a Hessian of floats could tip a zero eigenvalue either way.
            verdict: bool | None = sp.nsimplify(curvature, rational=True).is_positive_semidefinite
            return verdict
        if _rises_above_a_chord(function):
            return False
    return _proved_convex(function.f, function.reals) or None


def _rises_above_a_chord(function: RealFunction) -> bool:
    f, rng = Formulas([function.f], function.reals, reach=300), np.random.default_rng(0)
    region = Region(function)
    points = region.sample(f, 200, rng)
    for middle in points:
        # On a grid of binary fractions, the middle is exactly half-way between the ends.
        middle = np.round(middle * 2**20) / 2**20
        for length in (2**-6, 2**-2, 2, 16):
            half = length * rng.integers(-8, 9, len(middle)) / 8
            chord = [middle - half, middle, middle + half]
            values = [v[0] for p in chord if p in region and (v := f(p)) is not None]
            rounding = 1e-9 * np.max(np.abs(values), initial=1e-30)
            if len(values) == 3 and np.dot(values, [-1, 2, -1]) > rounding:
                return True
    return False


def _proved_convex(f: sp.Expr, reals: list[sp.Symbol]) -> bool:
    """Sums, maxima and positive multiples of convex functions are convex, kinks and all."""
    reals = [real for real in reals if f.has(real)]
    if not reals:
        return True
    factor, rest = f.as_independent(*reals, as_Add=False)
    if factor != 1 and factor.is_nonnegative:
        return _proved_convex(rest, reals)
    if isinstance(f, sp.Abs):
        return _proved_convex(f.args[0], reals) and _proved_convex(-f.args[0], reals)
    if isinstance(f, sp.Add | sp.Max) and all(_proved_convex(part, reals) for part in f.args):
        return True
    return _is_smooth(f) and len(reals) <= MOST_VARIABLES and _curves_upwards(f, reals)


def _is_smooth(f: sp.Expr) -> bool:
    """A Hessian says nothing of kinks and poles: 1/x² curves upwards, yet is not convex."""
    if isinstance(f, sp.Pow):
        defined = f.base.is_positive or (f.exp.is_integer and f.exp.is_nonnegative)
    elif isinstance(f, sp.log):
        defined = f.args[0].is_positive
    else:
        defined = f.is_Atom or isinstance(f, SMOOTH)
    return bool(defined) and all(map(_is_smooth, f.args))


def _curves_upwards(f: sp.Expr, reals: list[sp.Symbol]) -> bool:
    """A symmetric matrix has no negative eigenvalue if it has no negative principal minor."""
    curvature = sp.hessian(sp.nsimplify(f, rational=True), reals)
    subsets = (list(s) for n in range(len(reals)) for s in combinations(range(len(reals)), n + 1))
    minors = (curvature.extract(rows, rows).det("berkowitz") for rows in subsets)
    return all(map(_never_negative, minors))


def _never_negative(value: sp.Expr) -> bool:
    if value.is_nonnegative or sp.factor(value).is_nonnegative:
        return True
    if len(value.free_symbols) != 1 or not value.is_polynomial():
        return False
    return sp.solveset(value < 0, *value.free_symbols, sp.Reals) is sp.EmptySet
