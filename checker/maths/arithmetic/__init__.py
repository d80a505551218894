"""Evaluates a tree: in floats, in guaranteed intervals, or in SymPy."""

from lemmata.checker.maths.arithmetic.evaluation import SIGNS_THAT_HOLD
from lemmata.checker.maths.arithmetic.exact import differentiated, from_sympy, to_sympy
from lemmata.checker.maths.arithmetic.floats import Array, Floats
from lemmata.checker.maths.arithmetic.intervals import PRECISION, Budget, Exhausted, Intervals, Real
