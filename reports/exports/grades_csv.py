"""Writes the marks as a spreadsheet."""

import csv
import io
import re

from lemmata.reports.markup.text import marks, one_line
from lemmata.reports.record import Results
from lemmata.reports.summary.student_summary import is_open

PLACES = 4
LONGEST_CELL = 1000
# Where a cell may begin: spreadsheets in much of Europe split lines at semicolons, even in quotes.
_FORMULA = re.compile(r"""(^|[;\n])(?=[\s"]*[=+\-@＝＋－＠])""")


def inert(cell: str) -> str:
    """Puts an apostrophe before anything that a spreadsheet would run as a formula."""
    return _FORMULA.sub(r"\1'", cell)


def _text(cell: str) -> str:
    return inert(one_line(cell, LONGEST_CELL))


def grades_csv(results: Results) -> str:
    """A row per student. A mark that is still open is blank, and so is its total."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    ids = [info.id for info in results.exercises]
    writer.writerow(["id", "name", *map(_text, ids), "total", "maximum"])
    for student in results.students:
        settled = {
            result.id: marks(result.score, PLACES)
            for result in student.exercises
            if result.status != "review"
        }
        writer.writerow(
            [
                _text(student.id),
                _text(student.name),
                *(settled.get(exercise, "") for exercise in ids),
                "" if is_open(student) else marks(student.score, PLACES),
                marks(student.max_score, PLACES),
            ]
        )
    return sheet.getvalue()
