"""Recognises one formula in two spellings, to tell a step of algebra from a restatement."""

from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction
from math import prod
from typing import Any

from lemmata.checker.maths.core.tree import Kind, Node

_Factor = tuple[Hashable, Fraction]
"""A base and its power."""


def form(node: Node) -> Hashable:
    """A key that is equal for two spellings of one formula.

    It ignores brackets, the order of terms and factors, and `a/b` against `a·b⁻¹`.
    """
    coefficient, factors = _factored(node)
    return coefficient, _counted(factors)


def spread_form(node: Node) -> Hashable:
    """Like `form`, but also equal for `2(a + b)` and `2a + 2b`."""
    coefficient, factors = _factored(node)
    if terms := _sum_in(factors):
        return _scaled(terms, coefficient)
    return form(node)


def can_cancel(node: Node) -> bool:
    """Whether it is a sum over a number that divides every term, as (2a + 2b)/2 is."""
    coefficient, factors = _factored(node)
    terms = _sum_in(factors)
    cancels = all((c * coefficient).denominator == 1 for (c, _), _ in terms)
    return bool(terms) and coefficient.denominator > 1 and cancels


def _counted(items: Iterable[Hashable]) -> Hashable:
    """A key for `items` that ignores their order."""
    return frozenset(Counter(items).items())


def _sum_in(factors: list[_Factor]) -> Any:
    """The counted terms of the sum that `factors` holds, if it holds nothing else."""
    is_sum = len(factors) == 1 and factors[0][1] == 1 and isinstance(factors[0][0], frozenset)
    return factors[0][0] if is_sum else ()


def _scaled(terms: Any, scale: Fraction | int) -> Hashable:
    return frozenset(((scale * c, factors), count) for (c, factors), count in terms)


def _factored(node: Node) -> tuple[Fraction, list[_Factor]]:
    node = node.ungrouped()
    parts, one = node.children, Fraction(1)
    if node.kind == Kind.NUMBER:
        return node.value, []
    if node.kind == Kind.SUM:
        terms = [term for term in _terms(node) if term.kind != Kind.NUMBER or term.value]
        if len(terms) == 1:
            return _factored(terms[0])
        return one, [(_counted(map(form, terms)), one)]
    if node.kind == Kind.POWER and parts[0].text == "e":
        return one, [(("exp", form(parts[1])), one)]
    inner = [_factored(part) for part in parts]
    if node.kind == Kind.NEGATIVE:
        return -inner[0][0], inner[0][1]
    if node.kind == Kind.QUOTIENT and inner[1][0]:
        return inner[0][0] / inner[1][0], inner[0][1] + [(base, -n) for base, n in inner[1][1]]
    if node.kind == Kind.PRODUCT:
        return prod((c for c, _ in inner), start=one), [f for _, factors in inner for f in factors]
    forms = [(c, _counted(factors)) for c, factors in inner]
    is_power = node.kind == Kind.POWER or node.text == "root"
    if is_power and parts and inner[1][0] and not inner[1][1]:  # the exponent is a number
        (coefficient, factors), n = inner[0], inner[1][0]
        is_even = node.kind == Kind.POWER and n % 2 == 0
        if is_even and abs(coefficient) == 1 and (terms := _sum_in(factors)):  # (a − b)², (b − a)²
            return one, [(("±", frozenset([terms, _scaled(terms, -1)])), n)]
        is_single = coefficient == 1 and [power for _, power in factors] == [1]
        base = factors[0][0] if is_single else forms[0]
        return one, [(base, n if node.kind == Kind.POWER else 1 / n)]
    return one, [((node.text or node.kind, *forms), one)]


def _terms(node: Node) -> list[Node]:
    if node.kind != Kind.SUM:
        return [node]
    return [term for part in node.children for term in _terms(part)]
