"""Writes a folder to work in. Only the hand-out and an unedited worksheet are written twice."""

import os
from pathlib import Path
from typing import NamedTuple

import msgspec

from lemmata.checker.errors import CannotRun
from lemmata.checker.grading.digests import digest
from lemmata.checker.grading.variants import variant_id
from lemmata.checker.storage import write_atomically
from lemmata.checker.student import handout as handouts
from lemmata.checker.student.handout import WORKSHEET, Handout
from lemmata.checker.student.notebook_file import notebook
from lemmata.checker.student.paper import Paper, comment, variant_in
from lemmata.checker.student.publishing import handout_from
from lemmata.checker.student.stand_ins import as_assignment, is_stand_in
from lemmata.exercises.kit import CodeExercise
from lemmata.reports.html.pages import render

FIRST_LAB = Path("perceptron-lab")
SCRIPT, NOTEBOOK, ANSWERS = "work.py", "work.ipynb", "answers.ini"
STAMP = "\n<!-- Lemmata "


class Started(NamedTuple):
    paper: Paper
    written: list[str]
    kept: list[str]
    warning: str


def start(folder: Path, source: Path | None, student: str, as_notebook: bool) -> Started:
    earlier = handouts.beside(folder) if folder.is_dir() else None
    handout = handout_from(source or FIRST_LAB) if source or not earlier else earlier
    if earlier and (earlier.title, earlier.variant_key) != (handout.title, handout.variant_key):
        raise CannotRun(f"{folder} was started for “{earlier.title}”. Choose another folder.")
    paper = Paper(as_assignment(handout))
    if paper.needs_variant:
        paper = Paper(paper.assignment, _variant(folder, handout.variant_key or "", student))

    files = _blanks(paper, handout, as_notebook)
    sheet = _stamped(_worksheet(paper, list(files)))
    folder.mkdir(parents=True, exist_ok=True)
    kept = [name for name, text in files.items() if not _create(folder / name, text)]
    if _is_as_written(folder / WORKSHEET):
        write_atomically(folder / WORKSHEET, sheet)
    elif not _create(folder / WORKSHEET, sheet):
        kept.append(WORKSHEET)
    write_atomically(folder / handouts.FILE, msgspec.json.encode(handout))

    warning = ""
    if paper.variant and variant_in(folder, handout.variant_key) != paper.variant:
        warning = f"Add these lines to {ANSWERS}:\n\n{paper.student_section}"
    return Started(paper, [n for n in (WORKSHEET, *files) if n not in kept], kept, warning)


def _variant(folder: Path, key: str, student: str) -> str:
    recorded = variant_in(folder, key)
    if not any(map(str.isalnum, student)):
        if not recorded:
            raise CannotRun("Each student has their own numbers here. Add --student YOUR_ID.")
        return recorded
    if recorded and recorded != variant_id(key, student):
        raise CannotRun(
            f"The work in {folder} is for the variant {recorded}. Choose another folder."
        )
    return variant_id(key, student)


def _create(path: Path, text: str) -> bool:
    if os.path.lexists(path):
        return False
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    return True


def _stamped(page: str) -> str:
    return f"{page}{STAMP}{digest(page)} -->\n"


def _is_as_written(worksheet: Path) -> bool:
    if not worksheet.is_file():
        return False
    text = worksheet.read_text(encoding="utf-8", errors="replace")
    return text == _stamped(text.rpartition(STAMP)[0])


def _blanks(paper: Paper, handout: Handout, as_notebook: bool) -> dict[str, str]:
    functions: list[str] = []
    sections: list[str] = []
    for number, entry in enumerate(paper.assignment.entries, 1):
        heading = comment(f"{number}. {entry.exercise.title}")
        blanks = functions if isinstance(entry.exercise, CodeExercise) else sections
        blanks.append("\n".join([*heading, paper.blank(entry)]))
    title = "\n".join(comment(handout.title))
    advice = f"{title}\n# The exercises are in {WORKSHEET}. For feedback, run: lemmata check\n"
    files = {}
    if as_notebook:
        files[NOTEBOOK] = notebook(paper, handout)
        advice += f"# Give each answer once: here, or in its cell of {NOTEBOOK}.\n"
    elif functions:
        files[SCRIPT] = "\n\n".join([f"{advice}\nimport numpy as np\n", *functions])
    if sections:
        advice += "# Type after each = sign. A long answer may carry on over indented lines.\n"
        student = [paper.student_section] if paper.variant else []
        files[ANSWERS] = "\n".join([advice, *student, *sections])
    return files


def _worksheet(paper: Paper, files: list[str]) -> str:
    entries = paper.assignment.entries
    return render(
        "worksheet.html",
        title=paper.assignment.settings.title,
        variant=paper.variant,
        files=files,
        exercises=list(map(paper.info, entries)),
        private=any(map(is_stand_in, entries)),
    )
