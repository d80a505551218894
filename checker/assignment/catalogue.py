"""Lists the bank's exercises from a cache, since loading all of them takes a second or more."""

import contextlib
import hashlib
from functools import cache

import msgspec

from lemmata.checker.storage import cache_folder, write_atomically
from lemmata.exercises import bank

LEVELS = ["warm-up", "core", "hard"]


class Listing(msgspec.Struct, frozen=True):
    """What can be known of one of the bank's exercises without loading it."""

    id: str
    title: str
    topic: str
    kind: str
    level: str
    mistakes: list[str]
    function: str  # the name that a code exercise asks for; empty for a typed one


@cache
def listings() -> list[Listing]:
    """Every exercise, by topic and then level. The cache is rebuilt when a file of one changes."""
    files = [(str(path), path.stat()) for path in bank.bank_files().values()]
    stamps = [(name, stat.st_mtime_ns, stat.st_size) for name, stat in files]
    version = hashlib.sha256(repr(stamps).encode()).hexdigest()
    file = cache_folder() / "catalogue.json"
    with contextlib.suppress(OSError, KeyError, msgspec.DecodeError):
        return msgspec.json.decode(file.read_bytes(), type=dict[str, list[Listing]])[version]
    found = sorted(
        map(_listing, bank.bank_files()), key=lambda each: (each.topic, LEVELS.index(each.level))
    )
    with contextlib.suppress(OSError):
        write_atomically(file, msgspec.json.encode({version: found}))
    return found


def _listing(exercise_id: str) -> Listing:
    from lemmata.checker.assignment.exercise_info import describe  # here, as it loads NumPy

    exercise = bank.from_bank(exercise_id)
    info, function = describe(exercise), getattr(exercise, "function", "")
    mistakes = list(info.mistakes)
    return Listing(info.id, info.title, info.topic, info.kind, exercise.level, mistakes, function)


def function_names() -> dict[str, str]:
    """The function that each code exercise asks for, by id, in the order of the bank's files."""
    names = {each.id: each.function for each in listings()}
    return {name: names[name] for name in bank.bank_files() if names[name]}
