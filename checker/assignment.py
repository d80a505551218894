"""Reads an assignment file."""

import difflib
import os
import re
import secrets
import tomllib
import traceback
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import msgspec

from lemmata.checker.errors import CannotRun
from lemmata.checker.submissions.text import decode
from lemmata.exercises import bank

if TYPE_CHECKING:
    from lemmata.exercises.kit import Exercise


class Settings(msgspec.Struct, frozen=True):
    """The file as written."""

    title: str
    exercises: list[str]  # ids in the bank, and Python files of the instructor's own
    allow_imports: list[str] = []
    points: dict[str, float] = {}
    variants: bool | str = False  # a string is the public key


@dataclass(frozen=True)
class Entry:
    exercise: "Exercise"
    file: Path
    points: float = 1


@dataclass(frozen=True)
class Assignment:
    settings: Settings
    entries: list[Entry] = field(default_factory=list)
    path: Path | None = None

    @property
    def variant_key(self) -> str | None:
        """None where everyone gets the same numbers."""
        key = self.settings.variants
        return key if isinstance(key, str) else "" if key else None

    @property
    def private_paths(self) -> list[Path]:
        own = [self.path, self.path.with_suffix(".seed")] if self.path else []
        return [*own, *(entry.file for entry in self.entries)]

    def secret_seed(self) -> str:
        """Made once and kept beside the file, so that nobody can work out the graded cases."""
        file = self.path.with_suffix(".seed") if self.path else None
        if file and file.exists() and (kept := file.read_bytes().strip()):
            return kept.decode("latin-1")
        seed = secrets.token_hex(16)
        # Where it cannot be kept, the cases stored with the results still make a regrade exact.
        if file and os.access(file.parent, os.W_OK):
            file.touch(0o600)
            file.write_text(f"{seed}\n")
        return seed


def from_bank(ids: list[str], title: str) -> Assignment:
    try:
        entries = [Entry(bank.from_bank(name), bank.bank_files()[name]) for name in ids]
    except LookupError as error:
        raise CannotRun(str(error)) from None
    return Assignment(Settings(title, ids), entries)


def load(path: Path) -> Assignment:
    """`path` is a file, or the name of one of the bank's labs, such as `perceptron-lab`."""
    if not path.exists() and str(path) in bank.lab_files():
        return replace(load(bank.lab_files()[str(path)]), path=None)
    try:
        text = decode(path.read_bytes())
    except (OSError, ValueError) as error:
        raise CannotRun(f"Cannot read the assignment {path}: {error}") from None
    file = _File(path, text)
    settings = file.settings()
    found = [pair for name in settings.exercises for pair in file.exercises(name)]
    ids = [exercise.id for exercise, _ in found]
    if not ids:
        file.refuse("exercises", "List at least one exercise.")
    for name in ids:
        if ids.count(name) > 1:
            file.refuse(name, f"{name} is listed twice.")
    for name, points in settings.points.items():
        if name not in ids:
            file.refuse(name, f"{name} has points, but is not listed.{_suggestion(name, ids)}")
        if not 0 < points < 1e6:
            file.refuse(name, f"The points for {name} must be above 0 and below a million.")
    entries = [Entry(each, source, settings.points.get(each.id, 1)) for each, source in found]
    return Assignment(settings, entries, path.absolute())


@dataclass(frozen=True)
class _File:
    path: Path
    text: str

    def refuse(self, word: str, message: str) -> NoReturn:
        """Names the last line that holds `word`."""
        pattern = re.compile(rf"^[^#]*(?<![\w-]){re.escape(word)}(?![\w-])")
        lines = [n for n, line in enumerate(self.text.splitlines(), 1) if pattern.search(line)]
        raise CannotRun(f"{self.path}{f', line {lines[-1]}' if lines else ''}: {message}")

    def settings(self) -> Settings:
        try:
            written = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            advice = ' Put text in straight quotes, "like this".'
            raise CannotRun(f"{self.path} is not valid TOML: {error}.{advice}") from None
        known = list(Settings.__struct_fields__)
        for key in written:
            if key not in known:
                self.refuse(key, f"There is no setting {key!r}.{_suggestion(key, known)}")
        try:
            return msgspec.convert(written, Settings)
        except msgspec.ValidationError as error:
            named = re.search(r"`\$\.(\w+)", str(error))
            self.refuse(named[1] if named else "\0", f"{error}.")

    def exercises(self, name: str) -> list[tuple["Exercise", Path]]:
        if not name.endswith(".py"):
            if name not in bank.bank_files():
                self.refuse(name, bank.unknown_exercise(name, list(bank.bank_files())))
            return [(bank.from_bank(name), bank.bank_files()[name])]
        source = self.path.parent / name
        try:
            return [(exercise, source) for exercise in own_exercises(source)]
        except CannotRun as error:
            self.refuse(name, str(error))


def own_exercises(source: Path) -> list["Exercise"]:
    """The exercises in an instructor's file, or a message that names the faulty line."""
    try:
        exercises = bank.from_file(source)
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(source)]
        line = f", line {frames[-1].lineno}" if frames else ""
        raise CannotRun(f"{source}{line}: {type(error).__name__}: {error}") from None
    if not exercises:
        raise CannotRun(f"{source} holds no CodeExercise or TypedExercise at its top level.")
    return exercises


def _suggestion(word: str, known: list[str]) -> str:
    near = difflib.get_close_matches(word.lower(), known, n=1)
    return f" Did you mean {near[0]!r}?" if near else f" Choose from {', '.join(known)}."
