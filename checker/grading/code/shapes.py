"""Fits a result to the shape of the expected one, before any value is compared."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lemmata.reference.arrays import Floats, everywhere


class Fitted(NamedTuple):
    """A result as arrays of the expected shapes, or a complaint about why it is not."""

    pieces: list[Floats | None]  # one for each part of the result; None where it does not fit
    complaint: str = ""
    has_nan: bool = False  # the complaint is about a NaN


def fit(value: Any, expected: Sequence[Floats], names: Sequence[str]) -> Fitted:
    """Turns plain data into arrays like `expected`. `names` are those of a tuple's parts.

    >>> fit([[[1], [2]], 3], [np.zeros(2), np.zeros(())], ["w", "epochs"]).pieces
    [array([1., 2.]), array(3.)]
    >>> fit([], [np.zeros(())], []).complaint
    'The result is empty, but should be a single number.'
    """
    values = [value]
    if names:
        values = value
        if isinstance(value, list) and len(value) == 1:
            values = value[0]  # the parts, as a row
        if not isinstance(values, list) or len(values) != len(names):
            what = f"{len(value)} values" if isinstance(value, list) else _kind(value)
            wanted = f"{len(names)} values, ({', '.join(names)})"
            return Fitted([None] * len(names), f"The result is {what}, but should be {wanted}.")
    pieces: list[Floats | None] = []
    complaints = []
    for name, piece, wanted_piece in zip(names or ["The result"], values, expected):
        array = _fit_piece(piece, wanted_piece.shape)
        if isinstance(array, str):
            complaints.append((f"{name} {array}.", False))
        elif not everywhere(np.isfinite(array)):
            first = array[~np.isfinite(array)].flat[0]
            complaints.append((f"{name} holds {first}, but should be finite.", np.isnan(first)))
        else:
            pieces.append(array)
            continue
        pieces.append(None)
    return Fitted(pieces, *complaints[0]) if complaints else Fitted(pieces)


def _fit_piece(value: Any, shape: tuple[int, ...]) -> Floats | str:
    """The value as an array of this shape, or else what is wrong with it."""
    try:
        array = np.array(value)
    except ValueError:
        return f"has rows of unequal length, but should be {_shape(shape)}"
    if array.dtype.kind not in "biuf":
        if not array.ndim:
            return f"is {_kind(value)}, but should be {_shape(shape)}"
        stranger = next((v for v in np.array(value, object).flat if not _is_number(v)), None)
        return f"holds {_kind(stranger)}, but should hold only numbers"
    if array.shape != shape:
        # A row or column stands for a vector, and any one-entry container for a number.
        size = shape[0] if shape else 1
        if len(shape) > 1 or array.ndim > 2 or array.size != size or size not in (1, *array.shape):
            found = _shape(array.shape) if array.size else "empty"
            return f"is {found}, but should be {_shape(shape)}"
        array = array.reshape(shape)
    return array.astype(np.float64, copy=False)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def _kind(value: object) -> str:
    if _is_number(value):
        return "a single number"
    return value if isinstance(value, str) else "None" if value is None else "something else"


def _shape(shape: tuple[int, ...]) -> str:
    if len(shape) == 1:
        return f"a vector of length {shape[0]}"
    return f"an array of shape {shape}" if shape else "a single number"
