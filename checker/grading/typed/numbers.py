"""Reads typed numbers into exact SymPy, which is how an author's own checks receive them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import mpmath
import sympy as sp

from lemmata.checker.maths import Reading, Unreadable, read
from lemmata.exercises.kit import Witness
from lemmata.exercises.kit.parts import Part

FLOAT_NOISE = sp.Rational(1, 10**13)  # what a short program's rounding adds, relative to the value
FLOAT_ZERO = sp.Rational(1, 10**15)  # and what it leaves of a sum that should be 0
MOST_ROWS = 50
MOST_UNITS = 6  # the search for a relation slows with each, and no answer needs as many
DIGITS = 60
LARGEST_COEFFICIENT = 10**6


@lru_cache(64)  # the marking, each named mistake and the figure all ask for the same answer
def read_numbers(part: Part, text: str) -> Reading | Unreadable:
    try:
        reading = read(text, components=getattr(part, "components", ()))
        return Reading(reading.latex, _shaped(reading.value, part))
    except Unreadable as problem:
        return problem


def differs_only_by_noise(got: Any, expected: Any) -> bool:
    pairs = zip(_table(got), _table(expected))
    return all(abs(x - y) <= (FLOAT_NOISE * abs(y) if y else FLOAT_ZERO) for x, y in pairs)


def _table(value: Any) -> Any:
    return sp.ImmutableMatrix(value if isinstance(value, sp.MatrixBase) else [value])


def _shaped(value: Any, part: Part) -> Any:
    """Give `value` the shape of the part's own answer, or raise `Unreadable`."""
    is_numbers = isinstance(value, sp.Expr | sp.MatrixBase)
    if not is_numbers or not all(entry.is_number and entry.is_real for entry in _table(value)):
        raise Unreadable("Give real numbers only.")
    got, wanted = in_common_terms(_table(value)), _table(part.expected)
    if not isinstance(part.expected, sp.MatrixBase):
        if len(got) != 1:
            raise Unreadable("Give a single number.")
        return got[0]
    any_rows = isinstance(part, Witness) and part.any_rows
    if 1 in got.shape and (1 in wanted.shape or any_rows):
        got = got.reshape(len(got), 1) if wanted.cols == 1 else got.reshape(1, len(got))
    if got.cols == wanted.cols and (got.rows <= MOST_ROWS if any_rows else got.rows == wanted.rows):
        return got
    rows = f"up to {MOST_ROWS}" if any_rows else wanted.rows
    shape = f"{rows} numbers" if wanted.cols == 1 else f"{rows} rows of {wanted.cols} numbers"
    raise Unreadable(f"Give {shape}.")


def in_common_terms(table: sp.ImmutableMatrix) -> sp.ImmutableMatrix:
    """Write each entry as a rational combination of 1 and the entries before it, if it is one.

    So ln 6 − ln 2 − ln 3, whose sign SymPy cannot tell, reaches an author's check as 0.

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
