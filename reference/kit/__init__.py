"""What a topic's `laws.py` and `chapter.py` are written with."""

from lemmata.reference.kit.laws import Identities, Law, exhausted, proved, reproduced, tested, trap
from lemmata.reference.kit.tolerance import Tolerance, assert_close, assert_equal

__all__ = [
    "Identities",
    "Law",
    "Tolerance",
    "assert_close",
    "assert_equal",
    "exhausted",
    "proved",
    "reproduced",
    "tested",
    "trap",
]
