"""Marks in the formats that other programs read."""
