"""Finds a function in the code, and the statements that it needs."""
