"""Exercises on the reference's `neighbours` topic."""
