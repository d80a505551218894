"""Comparisons for laws. Shapes come before values, and every tolerance carries its reason."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Tolerance:
    """Two values agree if they differ by at most `absolute + relative * |expected|`."""

    reason: str
    absolute: float = 0.0
    relative: float = 0.0


EXACT = Tolerance("the arithmetic is exact")
ROUNDING = Tolerance(
    "a few hundred float64 operations on values of ordinary size, each off by 1e-16 of itself",
    absolute=1e-10,
    relative=1e-10,
)


def assert_close(actual: ArrayLike, expected: ArrayLike, tolerance: Tolerance = ROUNDING) -> None:
    """Raise AssertionError unless both have one non-empty shape and agree. NaN never agrees."""
    if np.iscomplexobj(actual) and np.imag(np.asarray(actual)).any():
        raise AssertionError(f"got {actual!r}, which is not real")
    got, wanted = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
    if got.shape != wanted.shape or not got.size:
        raise AssertionError(f"got shape {got.shape}, expected {wanted.shape}")
    if not np.isclose(got, wanted, rtol=tolerance.relative, atol=tolerance.absolute).all():
        raise AssertionError(f"got {got.tolist()}, expected {wanted.tolist()} ({tolerance.reason})")


def assert_equal(actual: ArrayLike, expected: ArrayLike) -> None:
    """`assert_close` with no tolerance."""
    assert_close(actual, expected, EXACT)
