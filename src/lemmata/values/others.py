"""Dates, very long integers, dataclasses, and objects that are known only by a description."""

import base64
import dataclasses
import datetime
import pickle
import re
import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from lemmata.values.kind import (
    Kind,
    Matcher,
    Place,
    Plain,
    Sender,
    Style,
    Unsupported,
    is_instance,
    tag_of,
    tagged,
)
from lemmata.values.text import sendable

NEGLIGIBLE_IMAGINARY_PART = 1e-7  # a general eigenvalue solver leaves parts near √ε
MOST_BITS = 14_000  # Python writes an integer of at most 4,300 digits
UNKNOWN, INTEGER = "unknown", "integer"


class Others(Kind):
    """The plain form has the sort of thing as its label, and its text as its item."""

    tag = "other"

    def holds(self, value: Any) -> bool:
        return True

    def size(self, value: Any) -> int:
        return 1

    def source(self, value: Any, short: bool) -> str:
        if short:
            return (
                reprlib.repr(value) if " at 0x" not in repr(value) else f"<{type(value).__name__}>"
            )
        home = getattr(value, "__module__", None) or type(value).__module__
        try:
            if home.startswith(("lemmata", "__main__")):
                raise pickle.PicklingError
            return unpickling(pickle.dumps(value, 4))
        except (pickle.PicklingError, TypeError, AttributeError):
            raise Unsupported(
                f"a {type(value).__name__} that the sandbox cannot import. Make it inside a "
                "`scenario`, or define it in one of the course's `files`"
            ) from None

    def send(self, value: Any, sender: Sender) -> Plain:
        if any(is_instance(value, "pandas.api.typing", name) for name in ("NAType", "NaTType")):
            return None
        if isinstance(value, np.datetime64 | np.timedelta64):
            return sender(value.astype(f"{value.dtype.kind}8[us]").item())
        if isinstance(value, datetime.date):
            return _named("date", value.isoformat().removesuffix("T00:00:00"))
        if isinstance(value, datetime.timedelta):
            return _named("duration", f"{value.total_seconds()} seconds")
        exact = (is_instance(value, "pandas", name) for name in ("Interval", "Period"))
        if isinstance(value, datetime.time | bytes) or any(exact):
            return _named(type(value).__name__, str(value))
        if isinstance(value, type):
            return unknown(value)
        if dataclasses.is_dataclass(value) and not isinstance(value, Iterable):
            names = (field.name for field in dataclasses.fields(value) if field.compare)
            return sender({name: getattr(value, name) for name in names})
        if hasattr(value, "__array__"):
            return sender.each([np.asarray(value)])[0]
        return sender.each(value) if isinstance(value, Iterable) else real_part(value)

    def is_well_formed(self, labels: list[Plain], items: list[Plain]) -> bool:
        return [type(each) for each in labels] == [type(each) for each in items] == [str]

    def receive(self, plain: Plain) -> Any:
        text = plain["items"][0]
        is_integer = plain["labels"] == [INTEGER] and re.fullmatch("-?[0-9]{1,4300}", text)
        return int(text) if is_integer else text

    def show(self, plain: Plain, style: Style) -> str:
        return str(plain["items"][0])

    def described(self, plain: Plain) -> str:
        (sort,), (text,) = plain["labels"], plain["items"]
        return str(text) if sort == UNKNOWN else f"the {sort} {text[:60]}"

    def matcher(self, expected: Plain, place: Place, whole: Any) -> Matcher:
        if expected["labels"] == [UNKNOWN]:
            raise Unsupported(f"{place} is {self.described(expected)}, which cannot be compared")
        return super().matcher(expected, place, whole)


def _named(sort: str, text: str) -> Plain:
    return tagged(Others.tag, [sort], [sendable(text, 10_000)])


def long_integer(value: int) -> Plain:
    return _named(INTEGER, str(value)) if value.bit_length() <= MOST_BITS else unknown(value)


def with_long_integers_rounded(plain: Plain) -> Plain:
    """Turns long integers into floats, for comparing them with floats."""
    if isinstance(plain, list):
        return list(map(with_long_integers_rounded, plain))
    is_other = tag_of(plain) == Others.tag
    return float(plain["items"][0]) if is_other and type(Others().receive(plain)) is int else plain


def unknown(value: object) -> Plain:
    # Most objects print their address, which would differ from one grading to the next.
    if isinstance(value, complex):
        return _named(UNKNOWN, f"the {type(value).__name__} {reprlib.repr(value)}")
    return _named(UNKNOWN, f"an object of type {type(value).__name__[:100]}")


def real_part(value: Any) -> Plain:
    """A float, if the value is in effect a real number. Otherwise its description."""
    try:
        number = complex(value)
    except (TypeError, ValueError, OverflowError):
        return unknown(value)
    is_real = abs(number.imag) <= NEGLIGIBLE_IMAGINARY_PART * max(1, abs(number.real))
    return number.real if is_real or number != number else unknown(value)


def unpickling(pickled: bytes) -> str:
    """Source that unpickles these bytes. Pickles only ever travel into the sandbox."""
    return f"__import__('pickle').loads({decoding(pickled)})"


def decoding(raw: bytes) -> str:
    return f"__import__('base64').b64decode('{base64.b64encode(raw).decode()}')"
