"""The real solutions of a system of equations, exactly.

`sympy.solve` silently leaves out roots that have no formula in radicals, so it is used only where
elimination does not apply.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from math import prod

import sympy as sp
from sympy.polys.polyerrors import BasePolynomialError, UnsolvableFactorError

from lemmata.reference.signs import may_be_real, sign

Root = dict[sp.Symbol, sp.Expr]

MOST_ROOTS = 100
_ADVICE = "lagrange.minimise and descent.gradient_descent work numerically"


def real_solutions(equations: Sequence[sp.Expr], unknowns: Sequence[sp.Symbol]) -> list[Root]:
    """Where every expression is zero. An unknown that is left free stands for itself.

    None is missed if the expressions are ratios of polynomials with rational coefficients and
    have finitely many complex solutions. Otherwise these are what `sympy.solve` finds.

    >>> x, y = sp.symbols("x y", real=True)
    >>> real_solutions([x**5 - x - 1, y - 2], [x, y])
    [{x: CRootOf(x**5 - x - 1, 0), y: 2}]
    """
    roots = _by_elimination(equations, unknowns)
    if roots is None:
        roots = _by_formula(equations, unknowns)
    return [
        {x: root.get(x, x) for x in unknowns}
        for root in roots
        if all(_is_allowed(root.get(x, x), x) for x in unknowns)
    ]


def _is_allowed(value: sp.Expr, unknown: sp.Symbol) -> bool:
    """Is it real, and of a sign that the unknown's assumptions allow?"""
    allowed = {-1: unknown.is_negative, 0: unknown.is_zero, 1: unknown.is_positive, None: True}
    return may_be_real(value) and allowed[sign(value)] is not False


def _by_elimination(
    equations: Sequence[sp.Expr], unknowns: Sequence[sp.Symbol]
) -> list[Root] | None:
    """Make the system triangular with a Gröbner basis, then extend roots an unknown at a time."""
    fractions = [sp.together(equation).as_numer_denom() for equation in equations]
    reciprocal = sp.Dummy()  # it exists only where no denominator is zero
    system = [top for top, _ in fractions]
    system.append(reciprocal * prod({bottom for _, bottom in fractions}) - 1)
    try:
        basis = sp.groebner(system, reciprocal, *unknowns, order="grevlex", domain=sp.QQ)
    except BasePolynomialError:
        return None
    if basis.exprs == [1]:
        return []
    if not basis.is_zero_dimensional:
        return None

    candidates = {x: _candidates(basis, x) for x in unknowns}
    triangular = basis.fglm("lex").exprs
    roots: list[Root] = [{}]
    known: set[sp.Symbol] = set()
    for x in reversed(unknowns):
        known.add(x)
        tests = [e for e in triangular if e.has(x) and e.free_symbols <= known]
        extended = [{**root, x: value} for root in roots for value in candidates[x]]
        roots = [root for root in extended if all(_vanishes(test, root) for test in tests)]
    return roots


def _candidates(basis: sp.GroebnerBasis, x: sp.Symbol) -> list[sp.Expr]:
    """The real roots of the least polynomial in x alone that the system implies."""
    remainders: list[dict[tuple[int, ...], sp.Expr]] = []
    power = sp.S.One
    for _ in range(MOST_ROOTS + 1):
        power = basis.reduce(power)[1]
        remainders.append(sp.Poly(power, *basis.gens).as_dict())
        monomials = set().union(*remainders)
        table = sp.Matrix([[r.get(monomial, 0) for r in remainders] for monomial in monomials])
        if relations := table.to_DM().nullspace().to_list():
            return _real_roots(sp.Poly(relations[0][::-1], x))
        power *= x
    raise ValueError(
        f"solving for {x.name} takes an equation of degree above {MOST_ROOTS}, which is the limit; "
        f"{_ADVICE}"
    )


def _real_roots(polynomial: sp.Poly) -> list[sp.Expr]:
    """In radicals where those are short, and otherwise as numbered roots of a polynomial."""
    roots: list[sp.Expr] = []
    for factor, _ in polynomial.factor_list()[1]:
        formulas = sp.roots(factor, cubics=False, quartics=False)
        radicals = [root for root in formulas if not root.has(sp.I) and may_be_real(root)]
        roots += radicals if len(radicals) == factor.count_roots() else factor.real_roots()
    return roots


@lru_cache(maxsize=4096)
def _digits(value: sp.Expr) -> sp.Float:
    return value.evalf(100)


def _vanishes(polynomial: sp.Expr, root: Root) -> bool:
    at = {x: _digits(value) for x, value in root.items()}
    terms = [term.xreplace(at) for term in sp.Add.make_args(polynomial)]
    return bool(abs(sum(terms)) <= sp.Float("1e-90") * sum(map(abs, terms)))


def _by_formula(equations: Sequence[sp.Expr], unknowns: Sequence[sp.Symbol]) -> list[Root]:
    equations = [equation for equation in equations if equation != 0]
    if not equations:
        return [{}]
    if any(equation.is_number for equation in equations):
        return []
    try:
        if all(equation.is_polynomial(*unknowns) for equation in equations):
            with suppress(NotImplementedError):  # infinitely many roots
                sp.solve_poly_system(equations, *unknowns, strict=True)  # objects to a lost one
        found: list[Root] = sp.solve(equations, unknowns, dict=True)
    except (NotImplementedError, UnsolvableFactorError):
        named = [e.xreplace({x: sp.Symbol(x.name) for x in unknowns}) for e in equations]
        raise ValueError(f"SymPy finds no formula for the zeros of {named}; {_ADVICE}") from None
    roots = []
    for root in found:
        # A complex family such as x = iy may still have real members.
        families = [v for v in root.values() if v.has(sp.I) and v.has(*unknowns)]
        for real in _by_formula([sp.im(family) for family in families], unknowns):
            roots.append({**real, **{x: value.subs(real) for x, value in root.items()}})
    return roots
