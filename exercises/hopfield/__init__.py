"""Exercises on the reference's `hopfield` topic."""
