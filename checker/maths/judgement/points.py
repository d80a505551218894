"""Chooses the points at which to compare formulas: arbitrary ones, and a survey of the rest."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from lemmata.checker.maths.arithmetic import Array

Point = tuple[Fraction, ...]
Indices = NDArray[np.intp]
Functions = Callable[[dict[str, Array], int], list[Array]]
"""Gives some functions' values at a number of points."""
Narrowing = Callable[[Array], tuple[Indices, Indices]]

_PRIME = 1_000_003
_SIMPLE = {
    "real": [2, 3, -1, 5, -2, 4, -3, 1, 0, 0.5, -0.5],
    "positive": [2, 3, 5, 4, 1, 0.5],
    "unit": [0.25, 0.6, 0.1, 0.8, 0.3, 0.5],
}
_DECADES = (1, 1, 3, 9, 40, 150)
_SIZES = np.concatenate([10.0 ** np.arange(-12, -2, 3), np.geomspace(0.0103, 103, 40), [1e3, 1e4]])
_SIZES = np.concatenate([_SIZES, 10.0 ** np.array([6, 9, 12, 30, 100])])
_LINE = {
    "real": np.concatenate([-_SIZES[::-1], _SIZES]),
    "positive": np.concatenate([[1e-100, 1e-30], _SIZES]),
    "unit": np.concatenate([[1e-100, 1e-30], (_SIZES / (1 + _SIZES))[:-2]]),
}
_MAX_AXES = 12
_SECTIONS = 32


@dataclass(frozen=True)
class Crossing:
    """A zero of one function, found by varying one variable."""

    function: int
    point: Point
    axis: int


class Domain:
    """The values that the variables may take, and seeded points at which to try them."""

    def __init__(self, variables: tuple[tuple[str, str], ...]) -> None:
        self.variables = dict(variables)
        self.names = tuple(self.variables)
        self.kinds = tuple(self.variables.values())
        if unknown := set(self.kinds) - set(_SIMPLE):
            raise ValueError(f"A variable is real, positive or unit, not {min(unknown)!r}.")
        self.simple = tuple(Fraction(str(_SIMPLE[k][i % 5])) for i, k in enumerate(self.kinds))
        self.arbitrary = [self.arbitrary_point(seed) for seed in range(3)]

    def arbitrary_point(self, seed: int) -> Point:
        """A point of ordinary size that is special to no formula. Seed 0 gives positive values."""
        generator = random.Random(seed)
        point = []
        for kind in self.kinds:
            x = Fraction(generator.randrange(_PRIME // 10, _PRIME * 9 // 10), _PRIME)
            is_negative = kind == "real" and seed and (seed == 1 or generator.random() < 0.5)
            point.append(x if kind == "unit" else x * (-2 if is_negative else 2))
        return tuple(point)

    def holds(self, point: Point) -> bool:
        bounded = ((x, kind) for x, kind in zip(point, self.kinds) if kind != "real")
        return all(x > 0 and (kind != "unit" or x < 1) for x, kind in bounded)

    def nudged(self, point: Point, direction: int) -> Point:
        """A point very close to `point`. The sign of `direction` says on which side."""
        step = Fraction(direction, 10**13)
        return tuple(x + step * (abs(x) or 1) * a for x, a in zip(point, self.arbitrary[0]))

    def columns(self, rows: Array) -> dict[str, Array]:
        return dict(zip(self.names, rows.T))

    @cached_property
    def points_near_one(self) -> list[Point]:
        """Points nearer to the top of a unit variable's range than a float can come."""
        top = 1 - Fraction(1, 10**120)
        units = [axis for axis, kind in enumerate(self.kinds[:_MAX_AXES]) if kind == "unit"]
        return [(*self.simple[:axis], top, *self.simple[axis + 1 :]) for axis in units]

    @cached_property
    def simple_rows(self) -> Array:
        """Small round values, at which formulas have their kinks and special cases."""
        generator = np.random.default_rng(0)
        middle = [0.0 if kind == "real" else 0.5 for kind in self.kinds]
        columns = [[x, *generator.choice(_SIMPLE[kind], 60)] for x, kind in zip(middle, self.kinds)]
        rows = np.unique(np.array(columns, dtype=float).T, axis=0)
        return rows[np.argsort(abs(rows).sum(axis=1), kind="stable")]

    @cached_property
    def survey_rows(self) -> Array:
        """Points of both signs and ever more extreme sizes, the plainest first."""
        generator = np.random.default_rng(1)
        reach = np.repeat(_DECADES, 48)
        columns = []
        for kind in self.kinds:
            size = generator.integers(101, 999, len(reach)) / 100
            size *= 10.0 ** generator.integers(-reach, reach)
            if kind == "unit":
                size = np.minimum(size / (1 + size), 1 - 1e-15)
            columns.append(size * (generator.choice([-1, 1], len(reach)) if kind == "real" else 1))
        return np.concatenate([self.simple_rows, np.array(columns).T])

    @cached_property
    def _lines(self) -> tuple[Array, Indices]:
        """Points along each axis, and for each the axis on which the next continues it, or −1."""
        near = [float(x) for x in self.arbitrary[0]]
        bases = [np.array(self.simple, dtype=float), np.round(near, 3)]
        bases += [np.round(np.array(self.arbitrary[1], dtype=float) / 3, 3), self.simple_rows[0]]
        rows, axes = [], []
        for base in bases if len(self.kinds) > 1 else bases[:1]:
            for axis, kind in enumerate(self.kinds[:_MAX_AXES]):
                rows.append(np.tile(base, (len(_LINE[kind]), 1)))
                rows[-1][:, axis] = _LINE[kind]
                axes.append([*[axis] * (len(_LINE[kind]) - 1), -1])
        return np.concatenate(rows), np.concatenate(axes)

    def crossings(self, functions: Functions, most: int) -> Iterator[Crossing]:
        """Find up to `most` zeros, shared evenly among the functions and the lines."""
        rows, axes = self._lines
        signs = np.sign(functions(self.columns(rows), len(rows))).reshape(-1, len(rows))
        changes = (signs[:, :-1] != signs[:, 1:]) & (abs(signs[:, :-1]) == 1) & (axes[:-1] >= 0)
        changes &= ~np.isnan(signs[:, 1:])
        which, where = np.nonzero(changes)
        # Each line's most ordinary zero comes before any line's second.
        line = np.cumsum(axes < 0)[where]
        group = line * len(signs) + which
        order = np.lexsort((abs(np.log(abs(rows[where, axes[where]]))), group))
        rank = np.arange(len(order)) - np.searchsorted(group[order], group[order])
        chosen = order[np.argsort(rank, kind="stable")[:most]]
        which, where = which[chosen], where[chosen]

        def around_change(values: Array) -> tuple[Indices, Indices]:
            after = np.argmax(np.sign(values) != signs[which, where][:, None], axis=1)
            after = np.where(after == 0, _SECTIONS, after)
            return after - 1, after

        return self._narrowed(functions, which, where, 1, around_change)

    def dips(self, functions: Functions, most: int) -> Iterator[Crossing]:
        """Find up to `most` places where a function turns back from zero or briefly crosses it."""
        rows, axes = self._lines
        values = np.reshape(functions(self.columns(rows), len(rows)), (-1, len(rows)))
        side = np.sign(values[:, 1:-1])
        with np.errstate(all="ignore"):
            beside = np.minimum(side * values[:, :-2], side * values[:, 2:])
            is_dip = abs(values[:, 1:-1]) < beside * (1 - 1e-6)
        which, where = np.nonzero(is_dip & (axes[:-2] >= 0) & (axes[1:-1] >= 0))
        chosen = np.argsort(abs(np.log(abs(rows[where, axes[where]]))), kind="stable")[:most]
        which, where = which[chosen], where[chosen]

        def around_least(values: Array) -> tuple[Indices, Indices]:
            least = np.argmin(values * side[which, where][:, None], axis=1)
            return np.maximum(least - 1, 0), np.minimum(least + 1, _SECTIONS)

        return self._narrowed(functions, which, where, 2, around_least)

    def _narrowed(
        self, functions: Functions, which: Indices, where: Indices, span: int, choose: Narrowing
    ) -> Iterator[Crossing]:
        """Closes in on a point of each function `which`, in the `span` steps after `where`."""
        if not len(which):
            return
        rows, axes = self._lines
        each, axis = np.arange(len(which)), axes[where]
        ends = np.array([rows[where, axis], rows[where + span, axis]])
        low, high = ends
        grid = np.repeat(rows[where][:, None, :], _SECTIONS + 1, axis=1)
        for _ in range(10):
            steps = low[:, None] + (high - low)[:, None] * np.linspace(0, 1, _SECTIONS + 1)
            grid[each, :, axis] = steps
            flat = grid.reshape(-1, len(self.kinds))
            values = np.reshape(functions(self.columns(flat), len(flat)), (-1, *steps.shape))
            low, high = (steps[each, end] for end in choose(values[which, each]))
        for k in each:
            point = list(exact_point(rows[where[k]]))
            point[axis[k]] = _simplest_near(high[k], ends[:, k])
            yield Crossing(int(which[k]), tuple(point), int(axis[k]))


def _simplest_near(x: float, bracket: Array) -> Fraction:
    if bracket[0] < 0 < bracket[1] and abs(x) < 1e-14:
        return Fraction(0)
    simple = Fraction(x).limit_denominator(10**6)
    return simple if abs(simple - x) <= 1e-13 * abs(x) else Fraction(f"{x:.14g}")


def exact_point(row: Array) -> Point:
    return tuple(Fraction(f"{x:.15g}") for x in row)


@lru_cache(maxsize=256)
def domain_of(variables: tuple[tuple[str, str], ...]) -> Domain:
    return Domain(variables)
