"""Problems for the laws to draw: ordinary ones, and awkward ones whose answer is known."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from lemmata.reference.arrays import Floats
from lemmata.reference.kit.strategies import arrays, arrays_of, generators

Problem = tuple[Floats, Floats]  # X and y


@st.composite
def problems(draw: st.DrawFn) -> Problem:
    """Both labels on a coarse grid, so that ties, duplicates and overlaps are common."""
    X = draw(arrays((2, 9), (1, 3), low=-3, high=3, step=1))
    return X, np.r_[1, -1, draw(arrays_of([1.0, -1.0], len(X) - 2))]


@st.composite
def clouds(draw: st.DrawFn) -> Problem:
    """Two overlapping Gaussian clouds, large enough that rows enter and leave the support."""
    rng, y = draw(generators()), np.resize([1.0, -1.0], 30)
    return rng.normal(size=(30, draw(st.integers(1, 4)))) + y[:, None] / 2, y


class Planted(NamedTuple):
    X: Floats
    y: Floats
    w: Floats


@st.composite
def awkward_problems(draw: st.DrawFn) -> Planted:
    """A thin margin, a distant point, duplicates and mixed units, in any combination.

    Before it is turned, the margin is level and pinned by two rows above and one between them
    below. Every number fits a float exactly.
    """
    gap = 2.0 ** -draw(st.sampled_from([0, 10, 20, 30]))
    across, beyond = draw(arrays(8, step=1)), draw(arrays(8, low=0, high=4, step=1))
    y = np.r_[1, 1, -1, draw(arrays_of([1.0, -1.0], 8))]
    X = np.c_[np.r_[-1, 2, 0, across], y * (gap + np.r_[0, 0, 0, beyond])]
    X[-1] = np.array([across[-1], y[-1]]) * 2.0 ** draw(st.sampled_from([0, 20, 45, 600]))
    X[:, 0] *= 2.0 ** draw(st.sampled_from([0, -8, 8]))
    turn = np.array(draw(st.sampled_from([[[1, 0], [0, 1]], [[3, 4], [-4, 3]]])))
    unit, origin = 2.0 ** draw(st.sampled_from([0, -200, 200])), draw(arrays(2, step=1)) * 256
    w = turn[1] / (turn[1] @ turn[1]) / gap
    rows = draw(st.permutations([*range(len(y)), 0, 2]))
    return Planted((X @ turn + origin)[rows] * unit, y[rows], w / unit)
