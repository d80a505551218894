"""Reduces whatever a function returns to numbers in nested lists."""

import reprlib
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from lemmata.checker.sandbox.limits import RESULT_NUMBERS

DEEPEST = 12
NEGLIGIBLE_IMAGINARY_PART = 1e-7  # a general eigenvalue solver leaves parts near √ε

_SENT_AS_THEY_ARE = {float, bool, type(None)}
_ORDINARY_NUMBERS = "?efd" + np.typecodes["AllInteger"]


class TooLarge(Exception):
    pass


def plain(value: object) -> Any:
    """Numbers and None stay, containers become lists, and anything else becomes its description.

    >>> from fractions import Fraction
    >>> plain((np.array([[1, 2]]), Fraction(1, 2), "1"))
    [[[1, 2]], 0.5, "the str '1'"]
    """
    return _reduce(value, 0, [RESULT_NUMBERS])


def _reduce(value: Any, depth: int, left: list[int]) -> Any:
    """`left` holds how many more numbers the whole result may have."""
    kind = type(value)
    left[0] -= value.size if kind is np.ndarray else 1
    if left[0] < 0 or depth > DEEPEST:
        raise TooLarge
    if kind in _SENT_AS_THEY_ARE or (kind is int and value.bit_length() < 63):
        return value
    if kind is np.ndarray or isinstance(value, np.generic):
        if value.dtype.char in _ORDINARY_NUMBERS:
            return value.tolist()
        if kind is np.ndarray:
            return _reduce(list(value) if value.ndim else value.flat[0], depth + 1, left)
        return _number(value)
    if kind is not tuple and kind is not list:
        if isinstance(value, str | bytes | Mapping | Set | type):
            return _described(value)
        if hasattr(value, "__array__"):
            return _reduce(np.asarray(value), depth + 1, left)
        if not isinstance(value, Iterable):
            return _number(value)
    return [_reduce(item, depth + 1, left) for item in value]


def _number(value: Any) -> float | str:
    try:
        number = None if isinstance(value, str | bytes) else complex(value)
    except (TypeError, ValueError, OverflowError):
        number = None
    if number is None or abs(number.imag) > NEGLIGIBLE_IMAGINARY_PART * max(1, abs(number.real)):
        return _described(value)
    return number.real


def _described(value: object) -> str:
    kind = type(value).__name__
    # Other objects print their address, which would differ from one grading to the next.
    if isinstance(value, str | bytes | dict | set | complex):
        return sendable(f"the {kind} {reprlib.repr(value)}", 120)
    return sendable(f"an object of type {kind}", 120)


def sendable(text: str, length: int) -> str:
    """The start of `text`, without the lone surrogates that no encoding can carry."""
    return text[:length].encode(errors="replace").decode()
