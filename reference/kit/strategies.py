"""Hypothesis strategies that laws and exercises share.

Values lie on a grid of quarters unless asked otherwise: sums and products of them are exact in
floating point, so ties and zeros really occur and no rounding decides a comparison.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from lemmata.reference.arrays import Floats

Size = int | tuple[int, int]  # exactly this, or anything from the first to the second


def numbers(low: float = -4, high: float = 4, step: float = 0.25) -> st.SearchStrategy[float]:
    """Multiples of `step` from `low` to `high`."""
    return st.integers(math.ceil(low / step), math.floor(high / step)).map(lambda k: k * step + 0.0)


def arrays_of(values: Sequence[Any], *shape: Size) -> st.SearchStrategy[NDArray[Any]]:
    """Arrays whose entries are among at most 256 `values`, shrinking towards the first."""
    table = np.asarray(values)
    if len(table) > 256:
        raise ValueError(f"at most 256 different values can be drawn, not {len(table)}")
    sizes = [st.just(size) if isinstance(size, int) else st.integers(*size) for size in shape]

    @st.composite
    def filled(draw: st.DrawFn) -> NDArray[Any]:
        drawn = [draw(size) for size in sizes]
        # One draw of bytes costs what one draw of a number does.
        raw = draw(st.binary(min_size=math.prod(drawn), max_size=math.prod(drawn)))
        return table.take(np.frombuffer(raw, np.uint8), mode="wrap").reshape(drawn)

    return filled()


def arrays(
    *shape: Size, low: float = -4, high: float = 4, step: float = 0.25
) -> st.SearchStrategy[Floats]:
    """Arrays of multiples of `step` from `low` to `high`: `arrays((1, 5), 2)` has 1 to 5 rows."""
    multiples = sorted(range(math.ceil(low / step), math.floor(high / step) + 1), key=abs)
    return arrays_of([k * step + 0.0 for k in multiples], *shape)


@st.composite
def with_targets(
    draw: st.DrawFn, inputs: st.SearchStrategy[Floats], among: Sequence[float] | None = None
) -> tuple[Floats, Floats]:
    """A matrix, and a target for each row: any number, or one of those in `among`."""
    X = draw(inputs)
    return X, draw(arrays(len(X)) if among is None else arrays_of(among, len(X)))


def generators() -> st.SearchStrategy[np.random.Generator]:
    """Seeded NumPy generators, for data too large or too structured to draw entry by entry."""
    return st.integers(0, 2**32 - 1).map(_Seeded)


class _Seeded(np.random.Generator):
    """Prints as the call that makes it, so that a counterexample can be pasted."""

    def __init__(self, seed: int) -> None:
        super().__init__(np.random.PCG64(seed))
        self._seed = seed

    def __repr__(self) -> str:
        return f"np.random.default_rng({self._seed})"
