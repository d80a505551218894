"""Exercises on the reference's `bayes` topic."""
