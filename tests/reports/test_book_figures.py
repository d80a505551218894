"""The book draws every kind of layer, in the page's colours."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from lemmata.reference import plots
from lemmata.reports.book.figures import drawn_figure

AXIS = np.linspace(-1, 1, 5)
LAYERS = [
    (plots.Points([[0, 0]], series=2), "--series-2"),
    (plots.Points([[0, 0]], series=8, ringed=True), "--series-2"),
    (plots.Curve([[0, 0], [1, 1]], series=1, dashed=True), "stroke-dasharray"),
    (plots.Boundary([0, 1, 0], series=3), "stroke: var(--series-3)"),
    (plots.Boundary([1, 0, 0], series=3, shaded=True), "fill: var(--series-3)"),
    (plots.Arrow([0, 0], [0.5, 0.5], series=4), "--series-4"),
    (plots.Contours(AXIS, AXIS, np.add.outer(AXIS, AXIS)), "stroke-opacity: 0.55"),
    (plots.Regions(AXIS, AXIS, 5 * np.eye(5)), "fill: var(--series-5)"),
    (plots.Image(np.zeros((2, 2)), signed=True), "data:image/png"),
]


@pytest.mark.parametrize(("layer", "mark"), LAYERS)
def test_a_layer_is_drawn(layer, mark):
    panel = plots.Panel([layer], x_label="<i> 0.12345 s", x_range=(-1, 1), y_range=(-1, 1))
    svg = drawn_figure(plots.Figure("", [panel]), 1).panels[0].svg
    assert mark in svg
    assert not re.search(r": #[0-9a-f]{6}", svg), "a fixed colour would not follow dark mode"
    assert "<i> 0.12345 s" in ElementTree.fromstring(svg).itertext()


def test_panels_share_a_legend_only_if_each_symbol_means_one_thing():
    def legends(*labels):
        panels = [plots.Panel([plots.Points([[0, 0]], label)]) for label in labels]
        drawn = drawn_figure(plots.Figure("", panels), 1)
        return [[key.label for key in part.legend] for part in (drawn, *drawn.panels)]

    assert legends("a", "a") == [["a"], [], []]
    assert legends("a", "b") == [[], ["a"], ["b"]]
    assert legends("a", "") == [[], ["a"], []]
