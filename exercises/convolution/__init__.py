"""Exercises on the reference's `convolution` topic."""
