"""Reads what students hand in, without running any of it.

`collect` splits a class's download into students (collecting/). `read` turns one student's files
into code and typed answers (reading/). `Finder` finds a function in that code, with the statements
that must run to define it (slicing/).
"""

from lemmata.checker.submissions.collecting.own_files import collect_one
from lemmata.checker.submissions.collecting.students import Collection, StudentFiles, collect
from lemmata.checker.submissions.reading.answers import answer_key, parse_answers
from lemmata.checker.submissions.reading.reader import read
from lemmata.checker.submissions.slicing.finder import Finder, find_function

__all__ = [
    "Collection",
    "Finder",
    "StudentFiles",
    "answer_key",
    "collect",
    "collect_one",
    "find_function",
    "parse_answers",
    "read",
]
