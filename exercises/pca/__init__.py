"""Exercises on the reference's `pca` topic."""
