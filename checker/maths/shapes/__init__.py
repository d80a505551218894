"""Reads a tree as a scalar, a matrix, a set of solutions or a system of conditions."""

from lemmata.checker.maths.shapes.matrices import Table, is_plain, is_set, table, unwrapped
from lemmata.checker.maths.shapes.sets import solutions, with_signs_chosen
from lemmata.checker.maths.shapes.systems import Condition, conditions, links
