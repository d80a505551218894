"""Exercises on the reference's `neurons` topic."""
