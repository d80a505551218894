"""Defines the error that users are meant to see, and words that many of its messages share."""

import difflib
from collections.abc import Iterable

CARRY_ON = "Nothing is lost: the same command carries on from here."


class CannotRun(Exception):
    """The command cannot do its job. The message says why, and what to do; the exit status is 2."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Returns a sentence that offers the nearest known word, or nothing if none is near."""
    near = difflib.get_close_matches(word.lower(), known, n=1)
    return f" Did you mean {near[0]!r}?" if near else ""


def suggestion(word: str, known: list[str]) -> str:
    return did_you_mean(word, known) or f" Choose from {', '.join(known)}."
