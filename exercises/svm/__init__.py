"""Exercises on the reference's `svm` topic."""
