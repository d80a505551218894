"""The folder that `--out` names."""

from pathlib import Path

import msgspec

from lemmata.checker.errors import CannotRun
from lemmata.checker.storage import write_atomically
from lemmata.reports.class_page import class_page
from lemmata.reports.grades_csv import grades_csv
from lemmata.reports.names import FOLDER, page_name
from lemmata.reports.record import Results
from lemmata.reports.student_page import student_page

MARKER = ".lemmata"
OURS = ("index.html", "grades.csv", "results.json", "cases", FOLDER)

_encode = msgspec.json.Encoder(enc_hook=lambda array: array.tolist()).encode


def claim(out: Path) -> None:
    """Make the folder ours, unless that would overwrite someone else's files."""
    if not (out / MARKER).exists():
        if taken := [name for name in OURS if (out / name).exists()]:
            raise CannotRun(
                f"{out} already holds {taken[0]}, which Lemmata did not write. "
                "Choose another folder for --out."
            )
        write_atomically(out / MARKER, "Lemmata writes its reports to this folder.\n")


def write(out: Path, results: Results, *, alone: bool = False) -> None:
    """With `alone`, the front page is the one student's own."""
    for student in results.students:
        write_atomically(out / page_name(student.id), student_page(results, student))
    front = student_page(results, results.students[0]) if alone else class_page(results)
    write_atomically(out / "index.html", front)
    write_atomically(out / "grades.csv", grades_csv(results).encode("utf-8-sig"))  # for Excel
    write_atomically(out / "results.json", _encode(results))
