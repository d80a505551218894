"""Judges submissions, outside the sandbox, and names their mistakes."""
