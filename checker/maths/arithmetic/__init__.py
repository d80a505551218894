"""Evaluates a tree: in floats, in guaranteed intervals, or in SymPy."""
