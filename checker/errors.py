"""The one error that users are meant to see, and words that many of its messages share."""

import difflib

CARRY_ON = "Nothing is lost: the same command carries on from here."


class CannotRun(Exception):
    """The command cannot do its job. The message says why, and what to do; the exit status is 2."""


def suggestion(word: str, known: list[str]) -> str:
    near = difflib.get_close_matches(word.lower(), known, n=1)
    return f" Did you mean {near[0]!r}?" if near else f" Choose from {', '.join(known)}."
