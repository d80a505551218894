"""Reads maths as students type it, and judges what it means."""

from lemmata.checker.maths.comparison import compare
from lemmata.checker.maths.core import Unreadable
from lemmata.checker.maths.derivations import check_derivation
from lemmata.checker.maths.derivations.steps import CheckedDerivation, Step
from lemmata.checker.maths.judgement import Comparison
from lemmata.checker.maths.reading import Reading, read
from lemmata.checker.maths.traces.marking import RowMark, TraceMarks, mark_trace

__all__ = [
    "Comparison",
    "CheckedDerivation",
    "Reading",
    "RowMark",
    "Step",
    "TraceMarks",
    "Unreadable",
    "check_derivation",
    "compare",
    "mark_trace",
    "read",
]
