"""Parses typed text into a tree, and prints a tree as LaTeX."""
