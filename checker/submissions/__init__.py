"""Read what students hand in, without running any of it."""

from lemmata.checker.submissions.finder import Finder, find_function

__all__ = ["Finder", "find_function"]
