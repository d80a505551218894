"""Exercises on the reference's `backprop` topic."""
