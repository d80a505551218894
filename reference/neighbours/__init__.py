"""Distances, nearest neighbours and the geometry of many dimensions."""

from lemmata.reference.neighbours.dimensions import ball_share, ball_volume, nearest_to_farthest
from lemmata.reference.neighbours.metrics import distances, squared_distances
from lemmata.reference.neighbours.numeric import (
    class_means,
    cover_hart_bound,
    knn_predict,
    nearest,
    voronoi_cell,
)

__all__ = [
    "ball_share",
    "ball_volume",
    "class_means",
    "cover_hart_bound",
    "distances",
    "knn_predict",
    "nearest",
    "nearest_to_farthest",
    "squared_distances",
    "voronoi_cell",
]
