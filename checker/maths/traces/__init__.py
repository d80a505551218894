"""Reads and marks tables that are worked by hand."""
