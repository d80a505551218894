"""Loads an instructor's own exercises, with the course's files within their reach."""

import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from lemmata.checker.errors import CannotRun
from lemmata.checker.sandbox.course_files import NO_FILES, CourseFiles
from lemmata.checker.sandbox.launch import can_import
from lemmata.exercises import bank, course_folder

if TYPE_CHECKING:
    from lemmata.exercises.kit import Exercise


def folder_of(files: CourseFiles) -> course_folder.CourseFolder | None:
    """Where the author's code runs, if the course has files."""
    if not files:
        return None
    # As in the sandbox, only a module at the top comes before a library of the same name.
    at_top = {name.partition("/")[0].removesuffix(".py") for name in files.sources}
    names = (name for name in files.importable if "." not in name)
    return course_folder.CourseFolder(
        files.folder,
        files.digest,
        tuple(str(files.folder / each) for each in files.import_folders),
        frozenset(name for name in names if name in at_top or not can_import(name)),
    )


def own_exercises(source: Path, files: CourseFiles = NO_FILES) -> list["Exercise"]:
    """Loads the exercises in an instructor's file. Raises CannotRun, naming any faulty line."""
    try:
        exercises = bank.from_file(source, folder_of(files))
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(source)]
        line = f", line {frames[-1].lineno}" if frames else ""
        from lemmata.exercises.kit.slips import AuthorSlip  # the kit is slow to load

        kind = "" if isinstance(error, AuthorSlip) else f"{type(error).__name__}: "
        raise CannotRun(f"{source}{line}: {kind}{error}{_advice(error, source)}") from None
    if not exercises:
        raise CannotRun(f"{source} holds no CodeExercise or TypedExercise at its top level.")
    return exercises


def _advice(error: Exception, source: Path) -> str:
    """Points to `files` if what an exercise's file lacks lies beside it, or one folder away."""
    if isinstance(error, ModuleNotFoundError) and error.name:
        wanted = [f"{error.name}.py", error.name]
    else:
        wanted = [str(error.filename)] if isinstance(error, FileNotFoundError) else []
    here = source.absolute().parent
    for name in wanted:
        if any((folder / name).exists() for folder in [here, here.parent, *here.glob("*/")]):
            return (
                f". If every student is to have it, list {name} under `files` in the assignment, "
                "and give the assignment to the command."
            )
    return ""
