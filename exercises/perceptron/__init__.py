"""Exercises on the reference's `perceptron` topic."""
