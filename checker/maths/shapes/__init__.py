"""Reads a tree as a scalar, a matrix, a set of solutions or a system of conditions."""

from lemmata.checker.maths.shapes.matrices import (
    Table,
    WrongShape,
    is_plain,
    is_set,
    labelled_names,
    table,
    unwrapped,
)
from lemmata.checker.maths.shapes.sets import solutions, with_signs_chosen
from lemmata.checker.maths.shapes.systems import conditions

__all__ = [
    "Table",
    "WrongShape",
    "conditions",
    "is_plain",
    "is_set",
    "labelled_names",
    "solutions",
    "table",
    "unwrapped",
    "with_signs_chosen",
]
