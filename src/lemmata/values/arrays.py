"""NumPy arrays, and the matching of any rectangular block of numbers."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lemmata.values import others
from lemmata.values.kind import (
    Kind,
    Matcher,
    Place,
    Plain,
    Sender,
    brief,
    described,
    source,
    tag_of,
)
from lemmata.values.matching import Expected, Match, Piece

MOST_SHOWN = 60  # numbers of an argument
MOST_SPELT = 2000  # beyond this, source holds an array's bytes and not its numbers
_SENT_AS_THEY_ARE = "?efdbBhHiI"
_LONG = "lLqQ"


class Arrays(Kind):
    def holds(self, value: Any) -> bool:
        return isinstance(value, np.ndarray)

    def size(self, value: Any) -> int:
        return int(value.size)

    def precision(self, value: Any) -> float:
        return float(np.finfo(value.dtype).eps) if value.dtype.kind == "f" else 0

    def source(self, value: Any, short: bool) -> str:
        if short and value.size > MOST_SHOWN:
            return f"<array of shape {value.shape}>"
        if value.dtype.kind in "mM" or (value.size > MOST_SPELT and value.dtype != object):
            np.save(file := io.BytesIO(), value)
            loading = f"np.load(__import__('io').BytesIO({others.decoding(file.getvalue())}))"
            return f"np.{value!r}" if short else loading
        if not value.size:
            return f"np.zeros({value.shape}, '{value.dtype}')"
        is_implied = value.dtype in (float, int, bool) or value.dtype.kind == "U"
        dtype = "" if is_implied else f", '{value.dtype}'"
        return f"np.array({source(value.tolist())}{dtype})"

    def send(self, value: Any, sender: Sender) -> Plain:
        array = np.asarray(value)
        sender.spend(array.size)
        code = array.dtype.char
        if code in _SENT_AS_THEY_ARE or (code in _LONG and not (abs(array) > 2**53).any()):
            return array.tolist()
        sender.spend(-array.size)  # its items are counted one by one
        return sender.each(array) if array.ndim else sender.each([array[()]])[0]


def as_numbers(plain: Plain) -> NDArray[Any] | None:
    """The array that plain data spells, if it is a rectangular block of numbers."""
    try:
        array = np.array(plain)
    except ValueError:
        return None
    return array if array.dtype.kind in "biuf" else None


def as_sequence(plain: Plain) -> Plain:
    """A series or a frame stands for its values, where a sequence is expected."""
    if tag_of(plain) == "frame":
        return [list(row) for row in zip(*plain["items"][1:])]
    return plain["items"] if tag_of(plain) == "series" else plain


def numbers_matcher(
    expected: NDArray[Any],
    place: Place,
    whole: Expected,
    entry: Callable[[tuple[int, ...]], str] = lambda index: str(list(index)) if index else "",
) -> Matcher:
    """Adds a piece to `whole`, and gives what fits a result's numbers to it."""
    finite, position = np.isfinite(expected), len(whole.pieces)
    numbers, is_finite = np.where(finite, expected, 0).astype(float), bool(finite.all())
    whole.pieces.append(Piece(place, numbers, expected.dtype.kind, is_finite, entry))

    def fit(got: Plain, match: Match) -> None:
        array = _shaped(as_sequence(got), expected, place, match)
        if isinstance(array, str):
            match.complain(place, array)
            return
        if is_finite and np.isfinite(array).all():
            match.pieces[position] = array
            return
        both_nan = np.isnan(array) & np.isnan(expected)
        wrong = np.where(finite, ~np.isfinite(array), ~both_nan & (array != expected))
        if not wrong.any():
            match.pieces[position] = np.where(finite, array, 0)
            return
        index = tuple(map(int, np.argwhere(wrong)[0]))
        if not match.complaint:
            match.has_nan = bool(np.isnan(array[index]))
        if whole.is_numeric and is_finite:
            match.complain(place, f"holds {array[index]}, but should be finite")
            return
        found, wanted = brief(array[index].item()), brief(expected[index].item())
        match.complain(place.at(entry(index)), f"is {found}, but should be {wanted}")

    return fit


def _shaped(got: Plain, expected: NDArray[Any], place: Place, match: Match) -> NDArray[Any] | str:
    """The result as floats of the expected shape, or else what is wrong with it."""
    shape = expected.shape
    wanted = "True or False" if expected.dtype == bool and not shape else _in_words(shape)
    try:
        array = np.array(got)
    except ValueError:
        return f"has rows of unequal length, but should be {wanted}"
    if array.dtype == object:
        array = np.array(others.with_long_integers_rounded(got))
    if array.dtype.kind not in "biuf":
        if not (array.ndim and shape):
            return f"is {described(got)}, but should be {wanted}"
        odd = (item for item in np.array(got, object).flat if not isinstance(item, int | float))
        return f"holds {described(next(odd, None))}, but should hold only numbers"
    if array.shape != shape:
        found = _in_words(array.shape) if array.size else "empty"
        problem = f"is {found}, but should be {wanted}"
        # A row or column stands for a vector, and any one-entry container for a number.
        size = shape[0] if shape else 1
        if len(shape) > 1 or array.ndim > 2 or array.size != size or size not in (1, *array.shape):
            return problem
        match.reshaped = match.reshaped or f"{place} {problem}."
        array = array.reshape(shape)
    return array.astype(np.float64, copy=False)


def _in_words(shape: tuple[int, ...]) -> str:
    if len(shape) == 1:
        return f"a vector of length {shape[0]}"
    return f"an array of shape {shape}" if shape else "a single number"
