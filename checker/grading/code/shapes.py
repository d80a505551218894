"""Fits a result to the shape of the expected one, before any value is compared."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lemmata.reference.arrays import Floats, everywhere


class Fitted(NamedTuple):
    pieces: list[Floats | None]  # one for each part of the result; None where it does not fit
    complaint: str = ""


def fit(value: Any, expected: Sequence[Floats], names: Sequence[str]) -> Fitted:
    """`value` is plain data; `names` is empty unless a tuple is expected.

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
    complaint = ""
    for name, piece, wanted_piece in zip(names or ["The result"], values, expected):
        fitted = _fit_piece(piece, wanted_piece.shape)
        pieces.append(None if isinstance(fitted, str) else fitted)
        if isinstance(fitted, str):
            complaint = complaint or f"{name} {fitted}."
    return Fitted(pieces, complaint)


def _fit_piece(value: Any, shape: tuple[int, ...]) -> Floats | str:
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
    if not everywhere(np.isfinite(array)):
        return f"holds {array[~np.isfinite(array)].flat[0]}, but should be finite"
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
