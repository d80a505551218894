"""The value of a tree: as floats, as guaranteed intervals, or as SymPy."""
