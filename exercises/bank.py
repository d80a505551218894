"""Finds exercises. In the bank, `<topic>/and_gate.py` holds `and-gate` as its `exercise`."""

import difflib
import hashlib
import sys
from functools import cache
from importlib import import_module, util
from pathlib import Path
from typing import TYPE_CHECKING

from lemmata.exercises import course_folder

if TYPE_CHECKING:
    from lemmata.exercises.kit import Exercise


@cache
def bank_files() -> dict[str, Path]:
    """Each exercise's file by its id, found without importing anything."""
    paths = sorted(Path(__file__).parent.glob("*/[!_]*.py"))
    return {path.stem.replace("_", "-"): path for path in paths if path.parent.name != "kit"}


def source_files(file: Path) -> list[Path]:
    """An exercise's file and, in the bank, those starting with `_` that its topic shares."""
    return [file, *sorted(file.parent.glob("_*.py"))] if file in bank_files().values() else [file]


def lab_files() -> dict[str, Path]:
    """Each topic's lab is an assignment file."""
    paths = sorted(Path(__file__).parent.glob("*/lab.toml"))
    return {f"{path.parent.name}-lab": path for path in paths}


def unknown_exercise(name: str, known: list[str]) -> str:
    near = difflib.get_close_matches(name.lower().replace("_", "-"), known, n=1)
    advice = f"Did you mean {near[0]!r}?" if near else "`lemmata list` shows them all."
    return f"There is no exercise {name!r}. {advice}"


def from_bank(exercise_id: str) -> "Exercise":
    if exercise_id not in bank_files():
        raise LookupError(unknown_exercise(exercise_id, list(bank_files())))
    path = bank_files()[exercise_id]
    exercise: Exercise = import_module(f"lemmata.exercises.{path.parent.name}.{path.stem}").exercise
    return exercise


def from_file(path: Path, folder: course_folder.CourseFolder | None = None) -> list["Exercise"]:
    """Every exercise at the top level of an instructor's own file. This runs the file.

    With `folder`, all of its code runs there, now and later, and can import the course's modules.
    """
    from lemmata.exercises.kit import Exercise

    content = path.read_bytes()
    course_folder.assign(path, folder)
    course = f"{path} {folder.path} {folder.digest}" if folder else ""
    version = hashlib.sha256(bytes(path.resolve()) + content + ascii(course).encode())
    name = f"lemmata_course_{version.hexdigest()[:16]}"
    if name not in sys.modules:
        spec = util.spec_from_file_location(name, path)
        if spec is None:
            raise ValueError(f"{path} is not a Python file")
        module = sys.modules[name] = util.module_from_spec(spec)
        try:
            # Compiled here, so that no bytecode of the solutions is left beside the file.
            with course_folder.entered_for(str(path)):
                exec(compile(content, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    named = list(vars(sys.modules[name]).values())
    listed = [item for each in named if isinstance(each, list | tuple) for item in each]
    found = [each for each in named if isinstance(each, Exercise)]
    # A list beside named exercises may hold drafts, so it counts only where there are none.
    return list(dict.fromkeys(found or (each for each in listed if isinstance(each, Exercise))))
