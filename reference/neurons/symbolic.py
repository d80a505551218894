"""What a truth table demands of a threshold unit's weights."""

from collections.abc import Sequence
from itertools import product

import sympy as sp

b, w1, w2 = sp.symbols("b w_1 w_2", real=True)
x1, x2 = sp.symbols("x_1 x_2", real=True)


def weighted_sum(first: sp.Expr = x1, second: sp.Expr = x2) -> sp.Expr:
    """The sum that a unit with two inputs compares with zero.

    >>> weighted_sum(1, 0)
    b + w_1
    """
    return b + w1 * first + w2 * second


def demands(outputs: Sequence[int]) -> list[sp.Rel]:
    """The inequality that each of the rows 00, 01, 10, 11 puts on the weights.

    >>> demands([0, 0, 0, 1])
    [b <= 0, b + w_2 <= 0, b + w_1 <= 0, b + w_1 + w_2 > 0]
    """
    sums = [weighted_sum(*row) for row in product((0, 1), repeat=2)]
    return [s > 0 if fires else s <= 0 for s, fires in zip(sums, outputs, strict=True)]


def added_demands(outputs: Sequence[int]) -> tuple[sp.Rel, sp.Rel]:
    """The demands of the rows that fire, added up, and those of the silent rows likewise.

    >>> added_demands([0, 1, 1, 0])
    (2*b + w_1 + w_2 > 0, 2*b + w_1 + w_2 <= 0)
    """
    rows = demands(outputs)
    firing = sp.Add(*(row.lhs for row in rows if isinstance(row, sp.StrictGreaterThan)))
    silent = sp.Add(*(row.lhs for row in rows if isinstance(row, sp.LessThan)))
    return firing > 0, silent <= 0
