"""Reads an objective and its constraints into one standard form, or says what is wrong."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import TypeAlias

import sympy as sp

from lemmata.reference.descent.symbolic import as_real_function

Constraints: TypeAlias = sp.Basic | Iterable[sp.Basic]
Variables = Sequence[sp.Symbol] | None

MOST_ACTIVE_SETS = 2_000


@dataclass(frozen=True)
class Problem:
    """Each constraint is g = 0, or g ≥ 0 if its index is among the `inequalities`."""

    f: sp.Expr
    g: tuple[sp.Expr, ...]
    inequalities: tuple[int, ...]
    variables: tuple[sp.Symbol, ...]
    multipliers: tuple[sp.Symbol, ...]

    @property
    def lagrangian(self) -> sp.Expr:
        return self.f - sum(multiplier * g for multiplier, g in zip(self.multipliers, self.g))

    def normals(self, constraints: Sequence[int]) -> sp.Matrix:
        """The gradients of these constraints, one a row."""
        slopes = [self.g[i].diff(x) for i in constraints for x in self.variables]
        return sp.Matrix(len(constraints), len(self.variables), slopes)

    def active_sets(self, most: int) -> Iterator[list[int]]:
        """Every choice of the equalities together with up to `most` of the inequalities."""
        sizes = range(most + 1)
        count = sum(comb(len(self.inequalities), size) for size in sizes)
        if count > MOST_ACTIVE_SETS:
            raise ValueError(
                f"{len(self.inequalities)} inequalities give {count:,} cases to solve, and the "
                f"limit is {MOST_ACTIVE_SETS:,}; lagrange.minimise works numerically"
            )
        for size in sizes:
            for tight in combinations(self.inequalities, size):
                yield [i for i in range(len(self.g)) if i in tight or i not in self.inequalities]


def problem(f: sp.Expr, constraints: Constraints, variables: Variables = None) -> Problem:
    """The standard form. A multiplier is the real symbol `lambda`, or `lambda_1`, `lambda_2`…

    >>> x, y = sp.symbols("x y")
    >>> p = problem(x * y, [sp.Eq(x + y, 1), x <= 0.25])
    >>> p.g, p.inequalities, p.multipliers
    ((x + y - 1, 1/4 - x), (1,), (lambda_1, lambda_2))
    """
    several = isinstance(constraints, Iterable) and not isinstance(constraints, str)
    given = list(constraints) if several else [constraints]
    f = _expression(f, "f")
    g = tuple(_left_side(c, f"constraint {i + 1}") for i, c in enumerate(given))
    everything = sp.Function("problem")(f, *g)  # one expression in which no symbol can cancel
    unknowns = tuple(as_real_function(everything, variables).variables)
    names = [str(symbol) for symbol in everything.free_symbols.union(unknowns)]

    stem = "lambda"
    while any(name.split("_")[0] == stem for name in names):
        stem += "'"
    labels = [stem] if len(g) == 1 else [f"{stem}_{i + 1}" for i in range(len(g))]
    inequalities = [i for i, c in enumerate(given) if isinstance(c, sp.LessThan | sp.GreaterThan)]
    multipliers = tuple(sp.Symbol(label, real=True) for label in labels)
    return Problem(f, g, tuple(inequalities), unknowns, multipliers)


def _left_side(constraint: sp.Basic, name: str) -> sp.Expr:
    if isinstance(constraint, bool | sp.logic.boolalg.BooleanAtom):
        raise ValueError(
            f"{name} is already {constraint}: write an equation as sp.Eq(left, right), not with "
            "==, and don't assume of a symbol (positive=True) what a constraint says"
        )
    if isinstance(constraint, sp.Eq):
        return _expression(constraint.lhs - constraint.rhs, name)
    if isinstance(constraint, sp.LessThan | sp.GreaterThan):
        return _expression(constraint.gts - constraint.lts, name)
    if isinstance(constraint, sp.Rel):
        raise ValueError(f"{name}, {constraint}, leaves out its own boundary: use =, <= or >=")
    return _expression(constraint, name)


def _expression(given: sp.Basic, name: str) -> sp.Expr:
    # Strictly, since sympify would run a string as code.
    try:
        expression = sp.sympify(given, strict=True)
    except sp.SympifyError:
        expression = None
    if not isinstance(expression, sp.Expr) or expression.is_Matrix:
        raise ValueError(f"{name} must be a scalar SymPy expression, but is {given!r}")
    if expression.has(sp.nan, sp.oo, -sp.oo, sp.zoo, sp.I):
        raise ValueError(f"{name} must be real and finite, but is {expression}")
    decimals = {x: sp.Rational(str(x)) for x in expression.atoms(sp.Float)}
    return expression.xreplace(decimals).doit()
