"""The one error that users are meant to see."""

CARRY_ON = "Nothing is lost: the same command carries on from here."


class CannotRun(Exception):
    """The command cannot do its job. The message says why, and what to do; the exit status is 2."""
