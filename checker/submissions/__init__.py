"""Read what students hand in, without running any of it."""

from lemmata.checker.submissions.answers import answer_key, parse_answers
from lemmata.checker.submissions.collecting import Collection, Handin, collect
from lemmata.checker.submissions.finder import Finder, find_function
from lemmata.checker.submissions.own import collect_one
from lemmata.checker.submissions.reading import read

__all__ = [
    "Collection",
    "Finder",
    "Handin",
    "answer_key",
    "collect",
    "collect_one",
    "find_function",
    "parse_answers",
    "read",
]
