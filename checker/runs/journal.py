"""What has been graded already, so that a run does only what changed or was never finished."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from lemmata.checker.storage import write_atomically
from lemmata.reference.plots import Figure
from lemmata.reports.record import ExerciseInfo, ExerciseResult, Results, StudentResult

FORMAT = 1
FOLDER = "journal"


class Prepared(Struct):
    """What a run needs of an exercise that it has no cause to load."""

    key: str
    info: ExerciseInfo
    varies: bool


class Setting(Struct, kw_only=True):
    format: int = FORMAT
    header: Results
    exercises: dict[str, Prepared]


class Graded(Struct, kw_only=True):
    """One student's automatic marks. Figures are large, so here they have lost their panels."""

    format: int = FORMAT
    student: StudentResult
    keys: dict[str, str]  # by exercise: what graded it, or nothing if it must be graded again


class _Stored(Graded, kw_only=True):
    figures: dict[str, msgspec.Raw] = {}


class _Figures(Struct):
    figures: dict[str, msgspec.Raw]
    format: int = FORMAT


Kept = TypeVar("Kept", Setting, Graded, _Figures)

_encode = msgspec.msgpack.Encoder(enc_hook=lambda array: array.tolist()).encode


class Journal:
    """A file for each student. Whatever cannot be read is simply graded again."""

    def __init__(self, out: Path) -> None:
        self._folder = out / FOLDER

    def setting(self) -> Setting | None:
        return _read(self._folder / "exercises", Setting)

    def keep_setting(self, setting: Setting) -> Setting:
        write_atomically(self._folder / "exercises", _encode(setting), private=True)
        return self.setting() or setting

    def graded(self, student_id: str) -> Graded | None:
        return _read(self._file(student_id), Graded)

    def keep(self, fresh: StudentResult, keys: Mapping[str, str]) -> Graded:
        """Adds these results to any others that are for the very same files."""
        stored = _Stored(student=replace(fresh, exercises=[]), keys={})
        earlier = self.graded(fresh.id)
        if earlier and earlier.student.digest == fresh.digest:
            stored.keys, stored.figures = earlier.keys, self._figures(fresh.id)
            redone = {result.id for result in fresh.exercises}
            stored.student.exercises += (r for r in earlier.student.exercises if r.id not in redone)
        for result in fresh.exercises:
            stored.keys[result.id] = keys[result.id] if is_lasting(result) else ""
            if result.figure:
                stored.figures[result.id] = msgspec.Raw(_encode(result.figure))
                result = replace(result, figure=Figure(result.figure.caption, []))
            stored.student.exercises.append(result)
        write_atomically(self._file(fresh.id), written := _encode(stored), private=True)
        # As the next run will read it, where 0 is 0.0, so that no page seems to have changed.
        return _decoded(written, Graded) or stored

    def with_figures(self, student: StudentResult) -> StudentResult:
        if not any(result.figure for result in student.exercises):
            return student
        figures = self._figures(student.shared_submission or student.id)

        def whole(result: ExerciseResult) -> ExerciseResult:
            with suppress(KeyError, msgspec.DecodeError):
                figure = result.figure and msgspec.msgpack.decode(figures[result.id], type=Figure)
                return replace(result, figure=figure)
            return replace(result, figure=None)

        return replace(student, exercises=list(map(whole, student.exercises)))

    def forget_all_but(self, student_ids: Iterable[str]) -> None:
        for file in {*self._folder.glob("*.graded")} - {*map(self._file, student_ids)}:
            file.unlink()

    def _figures(self, student_id: str) -> dict[str, msgspec.Raw]:
        stored = _read(self._file(student_id), _Figures)
        return stored.figures if stored else {}

    def _file(self, student_id: str) -> Path:
        return self._folder / f"{hashlib.sha256(student_id.encode()).hexdigest()[:32]}.graded"


def is_lasting(result: ExerciseResult) -> bool:
    """Code is left open when the machine lacks a library, which may be there next time."""
    return not result.our_fault and (result.status != "review" or bool(result.parts))


def _read(file: Path, kind: type[Kept]) -> Kept | None:
    with suppress(FileNotFoundError):
        return _decoded(file.read_bytes(), kind)
    return None


def _decoded(written: bytes, kind: type[Kept]) -> Kept | None:
    with suppress(msgspec.DecodeError, UnicodeError):
        kept = msgspec.msgpack.decode(written, type=kind)
        return kept if kept.format == FORMAT else None
    return None
