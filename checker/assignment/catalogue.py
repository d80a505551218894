"""The bank at a glance, without loading it."""

import contextlib
import hashlib
import re

import msgspec

from lemmata.checker.storage import cache_folder, write_atomically
from lemmata.exercises import bank

LEVELS = ["warm-up", "core", "hard"]


class Listing(msgspec.Struct, frozen=True):
    id: str
    title: str
    topic: str
    kind: str
    level: str
    mistakes: list[str]


def listings() -> list[Listing]:
    """By topic, then level. Cached, since listing an exercise means deriving it."""
    stamps = [(str(p), (s := p.stat()).st_mtime_ns, s.st_size) for p in bank.bank_files().values()]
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
    from lemmata.checker.assignment.exercise_info import describe

    exercise = bank.from_bank(exercise_id)
    info = describe(exercise)
    return Listing(info.id, info.title, info.topic, info.kind, exercise.level, list(info.mistakes))


def function_names() -> dict[str, str]:
    """The function that each code exercise asks for, read from the text of its file."""
    texts = {name: path.read_text(encoding="utf-8") for name, path in bank.bank_files().items()}
    matches = {
        name: re.search(r"^    solution=(\w+),$", text, re.M) for name, text in texts.items()
    }
    return {name: match[1] for name, match in matches.items() if match}
