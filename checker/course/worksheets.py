"""Reads Moodle's grading worksheet, whose headings and dates are in the teacher's language."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime, tzinfo
from typing import NamedTuple

from lemmata.checker.assignment.deadlines import moment
from lemmata.checker.course.tables import Table
from lemmata.checker.course.written_dates import written_time

IDENTIFIER = re.compile(r"([^\W\d][^\d@]{2,30}?)(\d+)")  # "Participant 12", in any language
NO_SUBMISSION = "nosubmission"
_TIME = re.compile(r"-?|\D*\d+(\D+\d+){2,}\D*")  # a dash, or at least three numbers
_STATUS = re.compile(
    "stat|estad|estat|stav|stan$|tila|durum|allapot|статус|состояние|状態|状态|상태"
)


class Columns(NamedTuple):
    name: int | None
    status: int | None
    submitted: int | None  # "Last modified (submission)"
    graded: int | None  # "Last modified (grade)"; what follows it is feedback


def is_worksheet(header: list[str], first: list[str]) -> bool:
    """Whether a table is a worksheet. In every language, two of its headings end in brackets."""
    has_identifier = bool(IDENTIFIER.fullmatch("".join(first[:1]).strip()))
    return len(header) > 5 and len(_bracketed(header)) > 1 and has_identifier


def is_reordered(header: list[str], rows: list[list[str]]) -> bool:
    """Whether a table is a worksheet whose identifiers are no longer in the first column.

    A plain list may have ids such as "stu12" too, so the two columns of times must also be there:
    their headings differ only in the brackets, or they have Moodle's dash for "never".
    """
    rows = [row for row in rows if any(map(str.strip, row[2:]))]  # not a remark or a total
    cells = [[cell.strip() for cell in column] for column in zip(*rows)][: len(header)]
    identifiers = [index for index, column in enumerate(cells) if _holds_identifiers(column)]
    times = [i for i in _bracketed(header[: len(cells)]) if all(map(_TIME.fullmatch, cells[i]))]
    if len(header) < 6 or len(times) < 2 or not identifiers or 0 in identifiers:
        return False
    stems = {re.split("[(（]", header[index])[0] for index in times}
    return len(stems) < len(times) or any("-" in cells[index] for index in times)


def _holds_identifiers(cells: list[str]) -> bool:
    """Whether the cells are one word followed by numbers that all differ."""
    found = {match.groups() for match in map(IDENTIFIER.fullmatch, cells) if match}
    return len(found) == len(cells) and len({word for word, _ in found}) == 1


def _bracketed(header: list[str]) -> list[int]:
    return [index for index, cell in enumerate(header) if cell.strip().endswith((")", "）"))]


def columns(table: Table) -> Columns:
    status = next((i for i, h in enumerate(table.plain_header) if _STATUS.match(h)), None)
    if table.column("identifier") is not None:
        times = map(table.column, ("lastmodifiedsubmission", "lastmodifiedgrade"))
        return Columns(table.column("fullname", "name"), status, *times)
    submitted, graded = [None, None, *_bracketed(table.header)][-2:]
    # Under anonymous marking the second column is the status, which many rows share.
    seconds = {row.text(1).partition(" - ")[0] for row in table.rows}
    has_names = status != 1 and (status is not None or 2 * len(seconds) > len(table.rows))
    return Columns(1 if has_names else None, status if has_names else 1, submitted, graded)


def extensions(table: Table, zone: tzinfo | None) -> dict[int, datetime | None]:
    """Returns by line the date of an extension, which ends the status, or of an override."""
    status, due = columns(table).status, table.column("duedate")
    usual = Counter(row.text(due) for row in table.rows).most_common(1)[0][0]
    found = {row.line: row.text(due) for row in table.rows if row.text(due) != usual}
    for row in table.rows:
        if written_time(last := row.text(status).rpartition(" - ")[2]):
            found[row.line] = last
    return {line: time_in(cell, zone) for line, cell in found.items()}


def time_in(cell: str, zone: tzinfo | None) -> datetime | None:
    if when := written_time(cell):
        return when.replace(tzinfo=zone)
    with suppress(ValueError):  # a spreadsheet may have rewritten it
        return moment(cell, zone)
    return None
