"""Rewrites typed numbers in one form, so that ln 6 − ln 2 − ln 3 is recognised as 0.

SymPy cannot tell the sign of such a sum, and an author's check should not have to.
"""

from collections.abc import Iterator
from typing import Any

import mpmath
import sympy as sp

MOST_UNITS = 6  # the search for a relation slows with each, and no answer needs as many
DIGITS = 60
LARGEST_COEFFICIENT = 10**6


def in_common_terms(table: sp.ImmutableMatrix) -> sp.ImmutableMatrix:
    """Write each entry as a rational combination of 1 and the entries before it, if it is one.

    >>> a, b = sp.log(6), sp.log(2) + sp.log(3)
    >>> in_common_terms(sp.ImmutableMatrix([a, 1 - b / 2, a - b])).T
    Matrix([[log(6), 1 - log(6)/2, 0]])
    """
    units = [sp.S.One]

    def respelt(number: Any) -> Any:
        if number.is_Rational:
            return number
        for guess in _guesses(number, units[:MOST_UNITS]):
            if _is_zero(number - guess):
                return guess
        units.append(number)
        return number

    return sp.ImmutableMatrix(*table.shape, list(map(respelt, table)))


def _guesses(number: Any, units: list[Any]) -> Iterator[Any]:
    rough = number.evalf()
    yield sp.Integer(rough.round() if abs(rough) < 10**9 else 0)
    with mpmath.workdps(DIGITS):
        values = [mpmath.mpf(sp.re(each.evalf(DIGITS))) for each in [number, *units]]
        if not all(1e-12 < abs(value) < 1e12 for value in values):
            return
        relation = mpmath.pslq(values, maxcoeff=LARGEST_COEFFICIENT, maxsteps=1000)
    if relation and relation[0]:
        yield sp.Add(*(sp.Rational(-c, relation[0]) * u for c, u in zip(relation[1:], units)))


def _is_zero(value: Any) -> bool:
    """Whether it is exactly 0. `signs.sign` would take ln 6 − ln 2 − ln 3 + 10⁻¹⁶⁰ for 0."""
    try:
        return bool(value.evalf(strict=True) == 0)
    except sp.PrecisionExhausted:
        return True
