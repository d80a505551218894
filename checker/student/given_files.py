"""Takes the course's own files to a student: in the hand-out if they are small, or else by name."""

import atexit
import importlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lemmata.checker.assignment.model import Assignment
from lemmata.checker.sandbox.course_files import CourseFiles
from lemmata.checker.student.handout import GivenFile, Handout

MOST_CARRIED = 2 * 2**20  # bytes of data, which a notebook holds in one line of one cell
MOST_NAMED = 3


def published(files: CourseFiles) -> list[GivenFile]:
    """Every module with its content, and so too as many of the smallest other files as fit."""
    sizes = {name: (files.folder / name).stat().st_size for name in files.names}
    contents, room = dict(files.sources), MOST_CARRIED
    for name in sorted(sizes.keys() - contents.keys(), key=lambda name: (sizes[name], name)):
        if (room := room - sizes[name]) >= 0:
            contents[name] = (files.folder / name).read_bytes()
    return [GivenFile(name, contents.get(name)) for name in files.names]


def write_into(folder: Path, handout: Handout, large_from: Path | None = None) -> list[str]:
    """Writes those that the folder lacks, and gives their names. Nothing is overwritten."""
    written = []
    for file in (each for each in handout.files if not os.path.lexists(folder / each.name)):
        target, original = folder / file.name, large_from and large_from / file.name
        if file.content is not None or (original and original.is_file()):
            target.parent.mkdir(parents=True, exist_ok=True)
            if file.content is not None:
                target.write_bytes(file.content)
            elif original:
                shutil.copyfile(original, target)
            written.append(file.name)
    importlib.invalidate_caches()  # a notebook is about to import them
    return written


def found_in(folder: Path, handout: Handout) -> dict[str, float]:
    """Those that the hand-out only names and the student has fetched, with when each changed."""
    named = (file.name for file in handout.files if file.content is None)
    return {name: (folder / name).stat().st_mtime for name in named if (folder / name).is_file()}


def with_files(assignment: Assignment, handout: Handout, folder: Path) -> Assignment:
    """Gives the assignment its files. As in grading, the course's copy of a module wins."""
    if not handout.files:
        return assignment
    gathered = Path(tempfile.mkdtemp(prefix="lemmata-"))
    atexit.register(shutil.rmtree, gathered, ignore_errors=True)
    names = write_into(gathered, handout)
    place = shutil.copyfile if sys.platform == "win32" else os.symlink  # a link takes a privilege
    for name in found_in(folder, handout):
        (gathered / name).parent.mkdir(parents=True, exist_ok=True)
        place((folder / name).absolute(), gathered / name)
        names.append(name)
    return replace(assignment, files=CourseFiles.read(gathered, names))


def about_missing(assignment: Assignment, present: Iterable[str]) -> str:
    """Tells the student which of a hand-out's files are still to be fetched, if any."""
    missing = [] if assignment.path else sorted({*assignment.settings.files} - {*present})
    if not missing:
        return ""
    more = f" and {len(missing) - MOST_NAMED:,} more" if missing[MOST_NAMED:] else ""
    return (
        "Some of your course's data is too large for the hand-out: "
        f"{', '.join(missing[:MOST_NAMED])}{more}. "
        "Get it from your instructor, and put it beside your work under the same path."
    )


def present_in(folder: Path, handout: Handout) -> list[str]:
    return [file.name for file in handout.files if (folder / file.name).is_file()]
