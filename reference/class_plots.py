"""Plot data for labelled samples with two features."""

from collections.abc import Callable, Sequence

import numpy as np

from lemmata.reference.arrays import Floats, Integers
from lemmata.reference.plots import Layer, Panel, Points, Regions


def class_points(X: Floats, y: Integers, classes: Sequence[str]) -> list[Points]:
    """A layer of points for each class."""
    return [Points(X[y == c], name, series=c) for c, name in enumerate(classes)]


def regions_panel(
    predict: Callable[[Floats], Integers],
    points: Sequence[Points],
    title: str,
    axes: tuple[str, str],
    *,
    equal_axes: bool = False,
) -> Panel:
    """The points, over a plane tinted by the class that `predict` gives each spot."""
    X = np.vstack([layer.xy for layer in points])
    margin = 0.06 * np.ptp(X, axis=0)
    x, y = np.linspace(X.min(axis=0) - margin, X.max(axis=0) + margin, 160).T
    spots = np.stack(np.meshgrid(x, y), axis=-1)
    owners = predict(spots.reshape(-1, 2)).reshape(len(y), len(x))
    layers: list[Layer] = [Regions(x, y, owners), *points]
    return Panel(layers, title, *axes, (x[0], x[-1]), (y[0], y[-1]), equal_axes=equal_axes)
