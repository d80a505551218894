"""Exercises on the reference's `lms` topic."""
