"""Grades exercises whose answers are typed."""

from lemmata.checker.grading.typed.question import grade, unmarked

__all__ = ["grade", "unmarked"]
