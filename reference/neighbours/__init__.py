"""Distances, nearest neighbours and the geometry of many dimensions."""

from lemmata.reference.neighbours.metrics import distances, squared_distances

__all__ = ["distances", "squared_distances"]
