"""Reduces whatever a function returns to numbers in nested lists."""

import reprlib
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any

import numpy as np

from lemmata.checker.sandbox.limits import RESULT_NUMBERS

DEEPEST = 12
NEGLIGIBLE_IMAGINARY_PART = 1e-7  # a general eigenvalue solver leaves parts near √ε


class TooLarge(Exception):
    pass


def plain(value: object) -> Any:
    """Numbers and None stay, containers become lists, and anything else becomes its description.

    >>> from fractions import Fraction
    >>> plain((np.matrix([[1, 2]]), Fraction(1, 2), "1"))
    [[[1, 2]], 0.5, "the str '1'"]
    """
    left = RESULT_NUMBERS

    def reduce(value: Any, depth: int) -> Any:
        nonlocal left
        left -= value.size if type(value) is np.ndarray else 1
        if left < 0 or depth > DEEPEST:
            raise TooLarge
        if value is None or type(value) in (float, bool):
            return value
        if type(value) is int and value.bit_length() < 63:
            return value
        if type(value) is np.ndarray or isinstance(value, np.generic):
            if value.dtype.kind in "biuf" and value.dtype.char != "g":
                return value.tolist()
            if isinstance(value, np.ndarray):
                return reduce(list(value) if value.ndim else value.flat[0], depth + 1)
            return _number(value)
        if isinstance(value, str | bytes | Mapping | Set | type):
            return _described(value)
        if hasattr(value, "__array__"):
            return reduce(np.asarray(value), depth + 1)
        if isinstance(value, Iterable):
            return [reduce(item, depth + 1) for item in islice(value, RESULT_NUMBERS)]
        return _number(value)

    return reduce(value, 0)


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
