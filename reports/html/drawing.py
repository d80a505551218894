"""Draws a `Panel` as SVG paths and labels, which the template `figure.html` lays out."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from lemmata.reference.plots import (
    Arrow,
    Boundary,
    Contours,
    Curve,
    Image,
    Layer,
    Panel,
    Points,
    Regions,
)
from lemmata.reports.html.geometry import (
    LARGEST,
    Axis,
    Point,
    half_plane,
    listed,
    numbers,
    point,
    span,
)

WIDTH, HEIGHT = 240, 180
SERIES = 6  # colours in the stylesheet
MOST_POINTS = 2000
MOST_CELLS = 64  # along each side of an image
SHADES = 16
FAR = 1e5  # pixels; browsers misdraw what lies much further out
# Each series has its own marker as well as its own colour. Paths start from the centre.
MARKERS = (
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "m-4.2-4.2h8.4v8.4h-8.4z",
    "m0-5.5l5.5 9.5h-11z",
    "m0-6l6 6l-6 6l-6-6z",
    "m0 5.5l5.5-9.5h-11z",
    "m-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z",
)
RING = "m-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
DOT = "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0"

Shape = tuple[str, str]  # CSS classes, and path data


@dataclass
class Drawing:
    """One drawn panel. Positions are in pixels from the top left of the plotting area."""

    x: Axis
    y: Axis
    log_y: bool = False
    x_ticks: Sequence[tuple[int, str]] = ()
    y_ticks: Sequence[tuple[int, str]] = ()
    cells: list[tuple[str, float, str]] = field(default_factory=list)  # class, opacity, path
    shapes: list[Shape] = field(default_factory=list)
    legend: list[tuple[list[Shape], str]] = field(default_factory=list)

    def pixels(self, at: Point) -> Point:
        x, y = self.x.pixel(at[0]), self.y.length - self.y.pixel(at[1])
        return max(-FAR, min(x, FAR)), max(-FAR, min(y, FAR))

    def place(self, at: Point) -> str:
        x, y = self.pixels(at)
        return f"{x:.1f} {y:.1f}"

    def line(self, points: Iterable[Point | None]) -> str:
        """A path that breaks at each missing point."""
        runs = (run for present, run in groupby(points, bool) if present)
        return "".join("M" + "L".join(self.place(at) for at in run if at) for run in runs)

    def markers(self, points: Iterable[Point | None], marker: str) -> str:
        return "".join(f"M{self.place(at)}{marker}" for at in points if at)


def draw(panel: Panel) -> Drawing:
    """Chooses a panel's axes and draws its layers."""
    image = next((layer for layer in panel.layers if isinstance(layer, Image)), None)
    if image:
        return _image(image)
    layer_points = [_points_in_view(layer, panel.log_y) for layer in panel.layers]
    drawing = _empty_drawing(panel, [at for points in layer_points for at in points if at])
    for layer, points in zip(panel.layers, layer_points):
        if isinstance(layer, Regions):
            _regions(drawing, layer)
        elif isinstance(layer, Contours):
            drawing.shapes.append(("contour", "".join(_contours(drawing, layer))))
        elif not isinstance(layer, Image):
            _add_layer(drawing, layer, points)
    # Tints lie lowest and markers highest, whatever the order of the layers.
    drawing.shapes.sort(key=lambda shape: ("marker" in shape[0], "tint" not in shape[0]))
    return drawing


def _thinned(rows: Sequence[object], most: int) -> Sequence[object]:
    return rows[:: math.ceil(len(rows) / most) or 1]


def _points_in_view(layer: Layer, log_y: bool) -> list[Point | None]:
    """The points of a layer that the axes should hold."""
    rows: Sequence[object] = []
    if isinstance(layer, Points | Curve):
        rows = _thinned(listed(layer.xy), MOST_POINTS)
    elif isinstance(layer, Arrow):
        rows = [layer.start, layer.end]
    elif isinstance(layer, Contours | Regions):
        xs, ys = listed(layer.x), listed(layer.y)
        rows = [(xs[0], ys[0]), (xs[-1], ys[-1])] if xs and ys else []
    return [point(row, log_y) for row in rows]


def _empty_drawing(panel: Panel, points: Sequence[Point]) -> Drawing:
    ranges = []
    for given, log in ((panel.x_range, False), (panel.y_range, panel.log_y)):
        low, high = (point((0, end), log) for end in given or (None, None))
        ranges.append((low[1], high[1]) if low and high else None)
    margin = 0 if any(isinstance(layer, Contours | Regions) for layer in panel.layers) else 0.08
    left, right = span(ranges[0], [x for x, _ in points], margin)
    bottom, top = span(ranges[1], [y for _, y in points], margin)
    height = HEIGHT
    if panel.equal_axes:
        height = round(WIDTH * max(0.5, min((top - bottom) / (right - left), 1)))
        unit = max((right - left) / WIDTH, (top - bottom) / height)
        left, right = _widened(left, right, unit * WIDTH)
        bottom, top = _widened(bottom, top, unit * height)
    x, y = Axis(left, right, WIDTH), Axis(bottom, top, height)
    x_ticks = [(round(at), label) for at, label in x.ticks()]
    y_ticks = [(round(height - at), label) for at, label in y.ticks(panel.log_y)]
    return Drawing(x, y, panel.log_y, x_ticks, y_ticks)


def _widened(low: float, high: float, width: float) -> Point:
    extra = (width - (high - low)) / 2
    return low - extra, high + extra


def _add_layer(
    drawing: Drawing, layer: Points | Curve | Boundary | Arrow, points: list[Point | None]
) -> None:
    """Add a layer's shapes, and its key in the legend."""
    series = f"series-{layer.series % SERIES}"
    stroke = f"line {series} dashed" if getattr(layer, "dashed", False) else f"line {series}"
    shapes: list[Shape] = []
    key = [(stroke, "M0 10h24")]
    note = "" if all(points) else " (some values cannot be drawn)"
    match layer:
        case Points():
            markers = [(f"marker {series}", MARKERS[layer.series % SERIES])]
            if layer.ringed:
                markers.append(("ring", RING))
            shapes = [(style, drawing.markers(points, marker)) for style, marker in markers]
            key = [(style, f"M12 10{marker}") for style, marker in markers]
        case Curve():
            shapes = [(stroke, drawing.line(points))]
            if layer.dotted_vertices:
                shapes.append((series, drawing.markers(points, DOT)))
        case Arrow():
            shapes = [(stroke, drawing.line(points) + _arrowhead(drawing, *points))]
            key = [(stroke, "M0 10h23m-6-4l6 4l-6 4")]
        case Boundary():
            sides = half_plane(layer.weights, drawing.x, drawing.y)
            polygon, edge = sides or ([], [])
            shapes = [(stroke, drawing.line(edge))]
            if layer.shaded:
                shapes.append((f"tint {series}", drawing.line(polygon)))
                key.append((f"tint {series}", "M0 1h24v9h-24z"))
            if not edge:
                note = " (no line in view)" if sides else " (these weights give no line)"
    drawing.shapes += [shape for shape in shapes if shape[1]]
    if layer.label:
        drawing.legend.append((key, layer.label + note))


def _arrowhead(drawing: Drawing, start: Point | None, end: Point | None) -> str:
    if not start or not end or start == end:
        return ""
    (x0, y0), (x1, y1) = drawing.pixels(start), drawing.pixels(end)
    back = math.atan2(y0 - y1, x0 - x1)
    return "".join(
        f"M{drawing.place(end)}l{9 * math.cos(angle):.1f} {9 * math.sin(angle):.1f}"
        for angle in (back - 0.45, back + 0.45)
    )


def _grid(values: object, most: int = MOST_CELLS) -> list[list[float]]:
    return [numbers(_thinned(listed(row), most)) for row in _thinned(listed(values), most)]


def _cell_paths(
    drawing: Drawing, grid: Iterable[Iterable[int | None]], xs: Sequence[float], ys: Sequence[float]
) -> dict[int, str]:
    """For each value in a grid, a path over its cells, whose edges are at `xs` and `ys`."""
    paths: dict[int, list[str]] = defaultdict(list)
    for row, (y0, y1) in zip(grid, pairwise(ys)):
        for value, run in groupby(zip(row, pairwise(xs)), lambda cell: cell[0]):
            edges = [edge for _, edge in run]
            x0, x1 = edges[0][0], edges[-1][1]
            if value is not None:
                paths[value].append(drawing.line([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]))
    return {value: "".join(path) for value, path in paths.items()}


def _regions(drawing: Drawing, layer: Regions) -> None:
    def edges(values: object) -> list[float]:
        centres = numbers(_thinned(listed(values), MOST_CELLS))
        last = numbers(listed(values)[-1:])
        return centres[:1] + [(a + b) / 2 for a, b in pairwise(centres)] + last

    owners = [
        [int(value) % SERIES if math.isfinite(value) else None for value in row]
        for row in _grid(layer.series)
    ]
    for series, path in _cell_paths(drawing, owners, edges(layer.x), edges(layer.y)).items():
        drawing.shapes.append((f"tint series-{series}", path))


def _contours(drawing: Drawing, layer: Contours) -> Iterator[str]:
    from contourpy import contour_generator  # here, as it loads NumPy

    xs, ys = (numbers(_thinned(listed(axis), MOST_CELLS)) for axis in (layer.x, layer.y))
    z = _grid(layer.z)
    heights = sorted(value for row in z for value in row if math.isfinite(value))
    if not heights or min(len(xs), len(ys)) < 2 or [len(row) for row in z] != [len(xs)] * len(ys):
        return
    generator = contour_generator(xs, ys, z)
    # By default the levels part the panel into bands of equal area.
    for level in layer.levels or [heights[len(heights) * k // 9] for k in range(1, 9)]:
        for line in generator.lines(level):
            yield drawing.line(point(row, drawing.log_y) for row in listed(line))


def _image(image: Image) -> Drawing:
    grid = _grid(image.pixels)
    rows, columns = max(len(grid), 1), max([1, *map(len, grid)])
    side = WIDTH / max(rows, columns)
    drawing = Drawing(Axis(0, columns, round(columns * side)), Axis(0, rows, round(rows * side)))
    finite = [value for row in grid for value in row if abs(value) < LARGEST]
    zero = 0 if image.signed else min([0, *finite])
    reach = max((abs(value - zero) for value in finite), default=0) or 1
    shades = [
        [round((value - zero) / reach * SHADES) if abs(value) < LARGEST else None for value in row]
        for row in grid
    ]
    for shade, path in _cell_paths(
        drawing, shades, range(columns + 1), range(rows, -1, -1)
    ).items():
        colour = "ink" if not image.signed else "series-1" if shade > 0 else "series-0"
        drawing.cells.append((colour, abs(shade) / SHADES, path))
    return drawing
