"""Exercises on the reference's `descent` topic."""
