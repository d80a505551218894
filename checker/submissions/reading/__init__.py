"""Turns a student's files into code and typed answers."""
