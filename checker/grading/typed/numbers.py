"""Reads typed numbers into exact SymPy, which is how an author's own checks receive them."""

from typing import Any

import sympy as sp

from lemmata.checker.grading.typed.cancellation import in_common_terms
from lemmata.checker.maths import Reading, Unreadable, read
from lemmata.exercises.kit import Witness
from lemmata.exercises.kit.parts import Part

FLOAT_NOISE = sp.Rational(1, 10**13)  # what a short program's rounding adds, relative to the value
FLOAT_ZERO = sp.Rational(1, 10**15)  # and what it leaves of a sum that should be 0
MOST_ROWS = 50


def read_numbers(part: Part, text: str) -> Reading | Unreadable:
    try:
        reading = read(text, components=getattr(part, "components", ()))
        return Reading(reading.latex, _shaped(reading.value, part))
    except Unreadable as problem:
        return problem


def differs_only_by_noise(got: Any, expected: Any) -> bool:
    return all(
        abs(mine - right) <= (FLOAT_NOISE * abs(right) if right else FLOAT_ZERO)
        for mine, right in zip(_table(got), _table(expected))
    )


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
