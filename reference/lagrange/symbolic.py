"""The Lagrange and KKT conditions of any f and constraints, solved and classified.

A constraint is an equation, an inequality (≤ or ≥), or an expression that must be zero. Each is
brought to the form g = 0 (left minus right) or g ≥ 0, and the Lagrangian is f − Σ λg, so that
∇f = Σ λ∇g. The `variables` are all the symbols, in order of name, unless they are given; any
others are then parameters. Variables are real, and one declared positive stays so.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import sympy as sp

from lemmata.reference.lagrange.symbolic_curvature import Kind, kind_of
from lemmata.reference.lagrange.symbolic_problems import Constraints, Problem, Variables, problem
from lemmata.reference.signs import may_be_real, rank, sign
from lemmata.reference.systems import Root, real_solutions

__all__ = [
    "Solution",
    "conditions",
    "kkt_points",
    "lagrangian",
    "problem",
    "singular_points",
    "solve",
]

_KINKED = (sp.Abs, sp.Max, sp.Min, sp.Piecewise, sp.sign, sp.Heaviside, sp.floor, sp.ceiling)


@dataclass(frozen=True)
class Solution:
    """A stationary point, or a family of them if a symbol is left in `point`.

    `kind` is local: a "minimum" or "maximum", a "saddle" (neither), "both" (f is constant nearby,
    as at a lone feasible point), or "inconclusive" where second derivatives cannot tell.
    `provided` holds what must be true of any symbols that remain.
    """

    point: tuple[sp.Expr, ...]
    multipliers: tuple[sp.Expr, ...]
    value: sp.Expr
    kind: Kind
    provided: tuple[sp.Rel, ...] = ()


def lagrangian(f: sp.Expr, constraints: Constraints, variables: Variables = None) -> sp.Expr:
    """f − Σ λg. The multiplier is the real symbol `lambda`, or `lambda_1`, `lambda_2`…

    >>> x, y = sp.symbols("x y")
    >>> lagrangian(x * y, sp.Eq(x + y, 1))
    -lambda*(x + y - 1) + x*y
    """
    return problem(f, constraints, variables).lagrangian


def conditions(f: sp.Expr, constraints: Constraints, variables: Variables = None) -> list[sp.Rel]:
    """∂f/∂x = Σ λ ∂g/∂x for each variable, then each constraint.

    An inequality gives the three KKT conditions for a minimum: g ≥ 0, λ ≥ 0 and λg = 0.

    >>> x, y = sp.symbols("x y")
    >>> conditions(x * y, sp.Eq(x + y, 1))
    [Eq(y, lambda), Eq(x, lambda), Eq(x + y - 1, 0)]
    >>> conditions(x**2, x >= 1)
    [Eq(2*x, lambda), x - 1 >= 0, lambda >= 0, Eq(lambda*(x - 1), 0)]
    """
    p = problem(f, constraints, variables)
    found = [sp.Eq(p.f.diff(x), (p.f - p.lagrangian).diff(x), evaluate=False) for x in p.variables]
    for i, (multiplier, g) in enumerate(zip(p.multipliers, p.g)):
        if i in p.inequalities:
            found += [sp.Ge(g, 0, evaluate=False), multiplier >= 0]
            found.append(sp.Eq(multiplier * g, 0, evaluate=False))
        else:
            found.append(sp.Eq(g, 0, evaluate=False))
    return found


def solve(f: sp.Expr, constraints: Constraints, variables: Variables = None) -> list[Solution]:
    """The feasible real points where ∇f = Σ λ∇g and each λg = 0, by rising value of f.

    None is missed if f and g are ratios of polynomials with rational coefficients, and the
    conditions have finitely many complex solutions. Otherwise these are the ones SymPy finds: of
    a periodic problem, one period. An optimum may also lie at one of the `singular_points`, or
    not exist at all.

    >>> x, y = sp.symbols("x y")
    >>> for s in solve(x + y, sp.Eq(x**2 + y**2, 2)):
    ...     print(s.point, s.multipliers, s.value, s.kind)
    (-1, -1) (-1/2,) -2 minimum
    (1, 1) (1/2,) 2 maximum
    """
    return _solutions(problem(f, constraints, variables), kkt=False)


def kkt_points(f: sp.Expr, constraints: Constraints, variables: Variables = None) -> list[Solution]:
    """The solutions of the KKT conditions for minimising f. To maximise, pass −f.

    >>> x, y = sp.symbols("x y")
    >>> kkt_points(x**2 + y**2, [x + y >= 2, x <= 5])
    [Solution(point=(1, 1), multipliers=(2, 0), value=2, kind='minimum', provided=())]
    """
    return _solutions(problem(f, constraints, variables), kkt=True)


def singular_points(
    f: sp.Expr, constraints: Constraints, variables: Variables = None
) -> list[tuple[sp.Expr, ...]]:
    """The feasible points where the active constraints' gradients are dependent.

    An optimum there need have no multiplier, so compare f at these with what `solve` finds.

    >>> x, y = sp.symbols("x y")
    >>> singular_points(x, sp.Eq(y**2, x**3))
    [(0, 0)]
    """
    p, restore = _over_the_reals(problem(f, constraints, variables))
    n = len(p.variables)
    points = []
    for active in filter(None, p.active_sets(most=n + 1)):
        normals = p.normals(active)
        minors = [normals[:, list(c)].det() for c in combinations(range(n), len(active))]
        for root in real_solutions([*(p.g[i] for i in active), *minors], p.variables):
            if _is_feasible(p, root):
                points.append(tuple(root[x].xreplace(restore) for x in p.variables))
    return list(dict.fromkeys(points))


def _solutions(given: Problem, kkt: bool) -> list[Solution]:
    p, restore = _over_the_reals(given)

    def restored(expressions: Sequence[sp.Basic]) -> tuple[sp.Basic, ...]:
        return tuple(expression.xreplace(restore) for expression in expressions)

    def signs(root: Root) -> set[int | None]:
        return {sign(root[p.multipliers[i]]) for i in p.inequalities}

    solutions = []
    for point, roots in _stationary_points(p).items():
        # Where multipliers are not unique, prefer those that show a minimum, then a maximum.
        root = min(roots, key=lambda root: (-1 in signs(root), 1 in signs(root)))
        if kkt and -1 in signs(root):
            continue
        multipliers = [root[multiplier] for multiplier in p.multipliers]
        provided = [
            p.g[i].subs(root) > 0 for i in p.inequalities if sign(p.g[i].subs(root)) is None
        ]
        if kkt:
            provided += [
                multipliers[i] >= 0 for i in p.inequalities if sign(multipliers[i]) is None
            ]
        if _is_impossible(provided):
            continue
        value = _tidy(p.f.subs(root)).xreplace(restore)
        kind = kind_of(p, roots)
        solutions.append(
            Solution(restored(point), restored(multipliers), value, kind, restored(provided))
        )
    return sorted(solutions, key=lambda s: [rank(number) for number in (s.value, *s.point)])


def _stationary_points(p: Problem) -> dict[tuple[sp.Expr, ...], list[Root]]:
    """Each point with its multipliers, from trying every set of inequalities as equalities."""
    slopes = [p.lagrangian.diff(x) for x in p.variables]
    found = defaultdict(list)
    # By Carathéodory's theorem, n gradients are enough to make up ∇f in n dimensions.
    for active in p.active_sets(most=len(p.variables)):
        held = [g if i in active else p.multipliers[i] for i, g in enumerate(p.g)]
        for root in real_solutions([*slopes, *held], [*p.variables, *p.multipliers]):
            point = sp.Tuple(*(root[x] for x in p.variables))
            spare = [m for m in p.multipliers if not point.has(m)]
            # If an inequality's multiplier is left free, a smaller active set finds this point.
            redundant = any(root[p.multipliers[i]].has(*spare) for i in p.inequalities)
            if not redundant and _is_feasible(p, root):
                found[tuple(point)].append(root)
    return found


def _is_feasible(p: Problem, root: Root) -> bool:
    defined = all(may_be_real(e.subs(root)) for e in (p.f, *p.g))
    return defined and all(sign(p.g[i].subs(root)) != -1 for i in p.inequalities)


def _is_impossible(demands: Sequence[sp.Rel]) -> bool:
    """Decided only for polynomial demands on one symbol."""
    together = sp.And(*demands)
    polynomial = all(demand.lhs.is_polynomial() for demand in together.atoms(sp.Rel))
    return polynomial and len(together.free_symbols) <= 1 and together.as_set() is sp.EmptySet


def _over_the_reals(p: Problem) -> tuple[Problem, Root]:
    """The problem with every symbol declared real, and the way back to the user's symbols."""
    symbols = sp.Tuple(p.f, *p.g).atoms(sp.Symbol).union(p.variables)
    real = {
        x: sp.Symbol(str(x), real=True)
        for x in symbols
        if not (isinstance(x, sp.Symbol) and x.is_real)
    }
    f, *g = (expression.xreplace(real) for expression in (p.f, *p.g))
    variables = tuple(real.get(x, x) for x in p.variables)
    for kink in sp.Tuple(f, *g).atoms(*_KINKED):
        if kink.has(*variables):
            raise ValueError(f"{kink} is not differentiable everywhere: solve each smooth piece")
    restore = {new: old for old, new in real.items()}
    return Problem(f, tuple(g), p.inequalities, variables, p.multipliers), restore


def _tidy(value: sp.Expr) -> sp.Expr:
    return value if value.has(sp.CRootOf) else sp.simplify(sp.expand(value))
