"""Grades exercises whose answers are typed.

`results.grade` finds a student's answers and adds up the marks of the parts. `kinds` sends each
part to the module for its kind: `values`, `choices`, `tables` or `derivations`. These judge plain
maths with `checker.maths`, and use `informal` to find the maths in an answer that has words.
"""

from lemmata.checker.grading.typed.results import grade, unmarked

__all__ = ["grade", "unmarked"]
