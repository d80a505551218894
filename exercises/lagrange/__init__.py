"""Exercises on the reference's `lagrange` topic."""
