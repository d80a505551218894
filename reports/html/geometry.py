"""The arithmetic of a small plot. Any number may be a student's: huge, infinite or missing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Point = tuple[float, float]
# Past this a coordinate counts as infinite, which keeps every difference finite.
LARGEST = 1e300


def number(value: Any) -> float:
    """The value as a float, or NaN if it is no real number (JSON turns infinity into `null`)."""
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def listed(values: Any) -> Sequence[Any]:
    """The value as a sequence, or an empty one if it is not a list or an array."""
    values = values.tolist() if hasattr(values, "tolist") else values
    return values if isinstance(values, list | tuple | range) else []


def numbers(values: Any) -> list[float]:
    return [number(value) for value in listed(values)]


def point(values: Any, log_y: bool = False) -> Point | None:
    """The values as a point, or None if they cannot be plotted."""
    pair = numbers(values)
    if len(pair) != 2 or not (abs(pair[0]) < LARGEST and abs(pair[1]) < LARGEST):
        return None
    if log_y:
        return (pair[0], math.log10(pair[1])) if pair[1] > 0 else None
    return pair[0], pair[1]


@dataclass(frozen=True)
class Axis:
    """Maps `low … high` to the pixels `0 … length`."""

    low: float
    high: float
    length: float

    def pixel(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low) * self.length

    def ticks(self, log: bool = False) -> list[tuple[float, str]]:
        """A few round values: the pixel and the label of each."""
        rough = (self.high - self.low) / 5
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * m for m in (1, 2, 5, 10) if power * m >= rough * 0.999)
        step = max(step, 1) if log else step
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        values = [index * step for index in range(first, last + 1)]
        return [(self.pixel(value), _label(value, log)) for value in values]


def _label(value: float, log: bool) -> str:
    label = f"{value:g}"
    if log:
        label = f"{10**value:g}" if abs(value) < 4 else f"1e{label}"
    return label.replace("e+", "e").replace("e0", "e").replace("e-0", "e-").replace("-", "−")


def span(given: Point | None, values: Sequence[float], margin: float = 0.08) -> Point:
    """The range asked for if it is usable; otherwise one that holds the values."""
    if given and _wide_enough(*given):
        return given
    low, high = min(values, default=0), max(values, default=0)
    room = (high - low) * margin if _wide_enough(low, high) else max(abs(low) / 10, 1)
    return low - room, high + room


def _wide_enough(low: float, high: float) -> bool:
    return high - low > max(abs(low) * 1e-9, 1 / LARGEST)


def half_plane(weights: Any, x: Axis, y: Axis) -> tuple[list[Point], list[Point]] | None:
    """Finds where b + w1·x + w2·y > 0 within the axes.

    Returns that polygon and the ends of its edge, or None unless the weights are three finite
    numbers.
    """
    w = numbers(weights)
    if len(w) != 3 or not all(map(math.isfinite, w)):
        return None
    scale = max(map(abs, w)) or 1
    b, w1, w2 = (weight / scale for weight in w)
    corners = [(x.low, y.low), (x.high, y.low), (x.high, y.high), (x.low, y.high)]
    sums = [b + w1 * cx + w2 * cy for cx, cy in corners]
    polygon, edge = [], []
    for index in range(4):
        (px, py), (qx, qy), s, t = corners[index - 1], corners[index], sums[index - 1], sums[index]
        if (s > 0) != (t > 0):
            share = s / (s - t)
            edge.append((px + share * (qx - px), py + share * (qy - py)))
            polygon.append(edge[-1])
        if t > 0:
            polygon.append((qx, qy))
    return polygon, edge
