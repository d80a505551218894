"""Exercises on the reference's `generalisation` topic."""
