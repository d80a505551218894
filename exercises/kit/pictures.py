"""Pictures that several exercises show."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.plots import Boundary, Figure, Image, Layer, Panel, Points


def decision_boundaries(
    caption: str, X: ArrayLike, t: ArrayLike, lines: Mapping[str, ArrayLike]
) -> Figure:
    """Points of two classes under the lines (b, w1, w2). The first is shaded where it fires."""
    points, targets = np.array(X, dtype=float), np.ravel(t)
    layers: list[Layer] = [
        Boundary(
            np.array(w, dtype=float).ravel().tolist(), name, i + 1, dashed=i > 0, shaded=i == 0
        )
        for i, (name, w) in enumerate(lines.items())
    ]
    for target in sorted(set(targets.tolist())):
        layers.append(
            Points(points[targets == target].tolist(), f"target {target}", int(target > 0))
        )
    low, high = float(points.min()) - 0.75, float(points.max()) + 0.75
    return Figure(caption, [Panel(layers, "", "x₁", "x₂", (low, high), (low, high), True)])


def side_by_side(caption: str, matrices: Mapping[str, ArrayLike]) -> Figure:
    """Matrices as images, each under its name and on its own scale."""
    images = {name: np.array(pixels, dtype=float).tolist() for name, pixels in matrices.items()}
    return Figure(caption, [Panel([Image(rows, True)], name) for name, rows in images.items()])
