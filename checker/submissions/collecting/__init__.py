"""Finds each student's files in a folder or a platform's zip."""
