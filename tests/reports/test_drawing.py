import math
import random
import re

import msgspec
import numpy as np
import pytest
from made_up_results import gate_figure

from lemmata.reference.plots import (
    Arrow,
    Boundary,
    Contours,
    Curve,
    Figure,
    Image,
    Panel,
    Points,
    Regions,
)
from lemmata.reports.html.drawing import draw


def vertices(drawing, style):
    paths = "".join(path for classes, path in drawing.shapes if style in classes)
    return {(float(x), float(y)) for x, y in re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", paths)}


def gate(weights):
    return draw(gate_figure(weights).panels[0])


@pytest.mark.parametrize("scale", [1, 1e308, 1e-310])
def test_a_boundary_is_where_its_weights_put_it_at_any_scale(scale):
    drawing = gate([-1.5 * scale, scale, scale])
    assert vertices(drawing, "line") == {(60, 0), (240, 180)}
    assert vertices(drawing, "tint") == {(60, 0), (240, 180), (240, 0)}
    assert vertices(drawing, "marker series-1") == {(180, 60)}


@pytest.mark.parametrize(
    ("weights", "corners", "note"),
    [
        ([1, 0, 0], 4, "no line in view"),
        ([0, 0, 0], 0, "no line in view"),
        ([-1e300, 1, 1], 0, "no line in view"),
        ([math.nan, 1, 1], 0, "give no line"),
        ([10**400, 1, 1], 0, "give no line"),
        ([1, 1], 0, "give no line"),
    ],
)
def test_the_legend_says_when_there_is_no_line(weights, corners, note):
    drawing = gate(weights)
    assert not vertices(drawing, "line") and len(vertices(drawing, "tint")) == corners
    assert note in drawing.legend[-1][1]


def test_a_curve_breaks_where_it_has_no_value():
    curve = Curve([[0, 1], [1, 10], [2, 0], [3, 10], [4, 100]])
    drawing = draw(Panel([curve], x_range=(0, 4), y_range=(1, 100), log_y=True))
    assert drawing.shapes[0][1] == "M0.0 180.0L60.0 90.0M180.0 90.0L240.0 0.0"
    assert drawing.y_ticks == [(180, "1"), (90, "10"), (0, "100")]


def test_contours_follow_their_level():
    x = np.linspace(-2, 2, 41)
    drawing = draw(Panel([Contours(x, x, x**2 + x[:, None] ** 2, [1])], equal_axes=True))
    assert {round(math.dist(at, (120, 120))) for at in vertices(drawing, "contour")} == {60}


def test_an_image_has_its_first_row_at_the_top():
    cells = draw(Panel([Image(np.array([[2, 0], [0, -1]]), signed=True)])).cells
    assert ("series-1", 1, "M0.0 0.0L120.0 0.0L120.0 120.0L0.0 120.0") in cells
    assert ("series-0", 0.5, "M120.0 120.0L240.0 120.0L240.0 240.0L120.0 240.0") in cells


def test_any_numbers_give_a_finite_drawing():
    chance = random.Random(0)
    values = [0, 1, -1, 1 + 1e-15, 5e-324, 1e-299, 1e18, 9e299, -9e299, 1e308, math.inf, math.nan]

    def some(count):
        return chance.choices(values, k=count)

    for _ in range(500):
        rows = [some(2) for _ in range(chance.randrange(4))]
        layers = [
            *(Points(rows), Curve(rows), Arrow(some(2), some(2)), Boundary(some(3), shaded=True)),
            *(Image(rows), Regions(some(2), some(2), rows), Contours(some(2), some(2), rows)),
        ]
        panel = Panel(
            chance.sample(layers, 2),
            x_range=chance.choice([None, tuple(some(2))]),
            equal_axes=chance.random() < 0.5,
            log_y=chance.random() < 0.3,
        )
        drawing = draw(panel)
        assert not re.search("nan|inf", repr(drawing)), panel
        assert len(drawing.x_ticks) <= 7 and len(drawing.y_ticks) <= 7


def test_a_picture_read_back_from_a_results_file_is_drawn_alike():
    figure = gate_figure([math.inf, 1, 1])
    stored = msgspec.json.decode(msgspec.json.encode(figure), type=Figure)
    assert draw(stored.panels[0]) == draw(figure.panels[0])
