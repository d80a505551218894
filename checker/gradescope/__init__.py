"""Gradescope. `bundle` writes the zip; `autograder` runs from it, once for each submission."""
