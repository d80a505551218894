"""Plain sentences for the ways in which a run can go wrong."""

from lemmata.checker.sandbox import limits
from lemmata.checker.sandbox.messages import Raised, Stopped
from lemmata.exercises.kit import CodeExercise


def stopped(event: Stopped, exercise: CodeExercise) -> str:
    name, mb = exercise.function, limits.MB
    if event.reason == "time":
        return {
            "loading": f"The code that {name} depends on ran for more than "
            f"{limits.LOADING_SECONDS} seconds before {name} could be called.",
            "all calls": f"{name} is too slow: the calls together used more than "
            f"{exercise.seconds * limits.CALLS_PER_BUDGET:g} seconds.",
        }.get(
            event.detail,
            f"{name} was still running after {exercise.seconds:g} seconds. "
            "Look for a loop that never ends.",
        )
    return {
        "waiting": "Your code sleeps or waits for too long, so it was stopped.",
        "memory": f"Your code asked for more than {limits.MEMORY_BYTES // mb} MB of memory.",
        "printing": f"Your code printed more than {limits.PRINTED_CHARACTERS // mb} MB, "
        "so it was stopped. Take the print calls out of your loops.",
        "result": f"{name} returned something far larger than the answer.",
        "refused": f"{name} uses {event.detail}, which does this exercise's job for you. "
        "Write that step yourself; you may use the library elsewhere.",
        "undefined": f"After your code ran, {name} was not a function.",
        "disk": f"Your code wrote more than {limits.DISK_BYTES // mb} MB or {limits.FILES} files.",
        "threads": f"Your code started more than {limits.THREADS} threads.",
        "exit": f"Your code ended the whole program before {name} returned.",
        "crash": "Your code crashed the Python interpreter.",
        "garbled": "Your code wrote over the channel that carries its results.",
    }[event.reason]


def raised(error: Raised, subject: str) -> str:
    """`subject` is the function's name, or says which top-level statement failed."""
    if error.name.partition(".")[0] == "lemmata":
        return f"{subject} imports Lemmata, whose reference is out of reach: write it yourself."
    if error.kind == "EOFError":
        return f"{subject} asks for keyboard input, but nobody is there to type it."
    if error.kind == "SystemExit":
        return f"{subject} tries to exit the program. Return a result instead."
    if error.kind == "TookTooLong":
        return f"{subject} ran for too long, and was abandoned."
    sentence = f"{subject} raised {summary(error).rstrip('.')}."
    if error.kind == "PermissionError":
        return f"{sentence} Graded code has its own folder only: no network and no other programs."
    if error.kind == "FileNotFoundError":
        return f"{sentence} Only files that you hand in are there when your code is graded."
    return sentence


def statement(error: Raised) -> str:
    """The subject of a sentence about a top-level statement that failed."""
    return f"Line {error.line} of {error.place}, which it depends on,"


def summary(error: Raised) -> str:
    return f"{error.kind}: {error.message}" if error.message else error.kind
