"""Grades exercises whose answer is a function."""
