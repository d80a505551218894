"""Decides whether an answer means what the expected one does, and if not, how it differs."""
