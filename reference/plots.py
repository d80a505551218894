"""Pictures as data. The reference and the exercises say what to show; `reports` draws it.

A `series` picks a colour and a marker: layers of one series look alike.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

Numbers = Any  # nested lists or an array; always lists when read back from a results file


class Drawn(Struct, frozen=True, tag=True, omit_defaults=True):
    """Tagged, so that a picture can be stored with the results."""


class Points(Drawn, frozen=True):
    xy: Numbers  # one point a row
    label: str = ""
    series: int = 0
    ringed: bool = False  # a ring around each point, to single it out


class Curve(Drawn, frozen=True):
    xy: Numbers
    label: str = ""
    series: int = 0
    dashed: bool = False
    dotted_vertices: bool = False  # a dot at each vertex, for the steps of a path


class Boundary(Drawn, frozen=True):
    """The line b + w1·x + w2·y = 0, across the whole panel."""

    weights: Numbers  # (b, w1, w2)
    label: str = ""
    series: int = 0
    dashed: bool = False
    shaded: bool = False  # tint the side where the sum is positive


class Arrow(Drawn, frozen=True):
    start: Numbers
    end: Numbers
    label: str = ""
    series: int = 0


class Contours(Drawn, frozen=True):
    """Level sets of `z[i, j]`, the value at `(x[j], y[i])`."""

    x: Numbers
    y: Numbers
    z: Numbers
    levels: Sequence[float] | None = None


class Regions(Drawn, frozen=True):
    """The plane tinted by `series[i, j]`, the series that owns `(x[j], y[i])`."""

    x: Numbers
    y: Numbers
    series: Numbers


class Image(Drawn, frozen=True):
    pixels: Numbers
    signed: bool = False  # colours diverge from zero


Layer = Points | Curve | Boundary | Arrow | Contours | Regions | Image


class Panel(Drawn, frozen=True):
    layers: Sequence[Layer]
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    equal_axes: bool = False
    log_y: bool = False


class Figure(Drawn, frozen=True):
    caption: str  # says what to see, and so serves as the text alternative
    panels: Sequence[Panel]
