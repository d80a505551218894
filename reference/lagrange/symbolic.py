"""The Lagrange and KKT conditions of any f and constraints, solved and classified.

A constraint is an equation, an inequality (≤ or ≥), or an expression that must be zero. Each is
brought to the form g = 0 or g ≥ 0, and the Lagrangian is f − Σ λg, so that ∇f = Σ λ∇g.
`variables` are all the symbols, by name, unless they are given; any others are then parameters.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import sympy as sp

Constraints = sp.Basic | Iterable[sp.Basic]
Variables = Sequence[sp.Symbol] | None
Kind = Literal["minimum", "maximum", "saddle", "isolated", "inconclusive"]


@dataclass(frozen=True)
class Solution:
    point: tuple[sp.Expr, ...]
    multipliers: tuple[sp.Expr, ...]
    value: sp.Expr
    kind: Kind


@dataclass(frozen=True)
class Problem:
    f: sp.Expr
    g: tuple[sp.Expr, ...]
    inequalities: tuple[int, ...]
    variables: tuple[sp.Symbol, ...]
    multipliers: tuple[sp.Symbol, ...]


def problem(f: sp.Expr, constraints: Constraints, variables: Variables = None) -> Problem:
    given = [constraints] if isinstance(constraints, sp.Basic) else list(constraints)
    g = tuple(
        c.lhs - c.rhs if isinstance(c, sp.Eq) else c.gts - c.lts if c.is_Relational else c
        for c in given
    )
    loose = tuple(i for i, c in enumerate(given) if isinstance(c, sp.LessThan | sp.GreaterThan))
    names = ["lambda"] if len(g) == 1 else [f"lambda_{i + 1}" for i in range(len(g))]
    variables = variables or sorted(sp.Tuple(f, *g).free_symbols, key=str)
    return Problem(f, g, loose, tuple(variables), tuple(sp.Symbol(n, real=True) for n in names))


def lagrangian(f: sp.Expr, constraints: Constraints, variables: Variables = None) -> sp.Expr:
    """f − Σ λg. The multiplier is the real symbol `lambda`, or `lambda_1`, `lambda_2`…"""
    p = problem(f, constraints, variables)
    return p.f - sum(m * g for m, g in zip(p.multipliers, p.g))


def conditions(f: sp.Expr, constraints: Constraints, variables: Variables = None) -> list[sp.Rel]:
    """∂f/∂x = Σ λ ∂g/∂x for each variable, then g = 0; for an inequality g ≥ 0, λ ≥ 0, λg = 0."""
    p = problem(f, constraints, variables)
    pull = sum(m * g for m, g in zip(p.multipliers, p.g))
    found = [sp.Eq(p.f.diff(x), sp.diff(pull, x), evaluate=False) for x in p.variables]
    for i, (m, g) in enumerate(zip(p.multipliers, p.g)):
        found += [g >= 0, m >= 0, sp.Eq(m * g, 0)] if i in p.inequalities else [sp.Eq(g, 0)]
    return found


def solve(f: sp.Expr, constraints: Constraints, variables: Variables = None) -> list[Solution]:
    """Every real stationary point, by rising value."""
    p = problem(f, constraints, variables)
    L = lagrangian(f, constraints, variables)
    found = {}
    for slack in _subsets(p.inequalities):
        system = [L.diff(x) for x in p.variables]
        system += [p.multipliers[i] if i in slack else g for i, g in enumerate(p.g)]
        for root in sp.solve(system, [*p.variables, *p.multipliers], dict=True):
            point = tuple(root.get(x, x) for x in p.variables)
            if any(x.is_real is False for x in point):
                continue
            if any(p.g[i].subs(root).is_negative for i in slack):
                continue
            ms = tuple(root.get(m, m) for m in p.multipliers)
            found[point] = Solution(point, ms, sp.simplify(f.subs(root)), _kind(p, L, root))
    return sorted(found.values(), key=lambda s: float(s.value) if s.value.is_number else 0)


def kkt_points(f: sp.Expr, constraints: Constraints, variables: Variables = None) -> list[Solution]:
    """The solutions of the KKT conditions for minimising f."""
    loose = problem(f, constraints, variables).inequalities
    found = solve(f, constraints, variables)
    return [s for s in found if not any(s.multipliers[i].is_negative for i in loose)]


def _subsets(items: Sequence[int]) -> Iterator[tuple[int, ...]]:
    for size in range(len(items) + 1):
        yield from combinations(items, size)


def _kind(p: Problem, L: sp.Expr, root: dict[sp.Symbol, sp.Expr]) -> Kind:
    if p.inequalities:
        return "inconclusive"
    tangents = sp.Matrix(p.g).jacobian(p.variables).subs(root).nullspace()
    if not tangents:
        return "isolated"
    Z = sp.Matrix.hstack(*tangents)
    H = Z.T * sp.hessian(L, p.variables).subs(root) * Z
    if H.is_positive_definite:
        return "minimum"
    if H.is_negative_definite:
        return "maximum"
    return "saddle" if H.det().is_nonzero else "inconclusive"
