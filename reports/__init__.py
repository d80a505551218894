"""The record of a grading run, and everything that presents it."""
