"""The file that each platform imports: the instructor's own download, filled in, or a new one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from lemmata.checker.assignment import Settings
from lemmata.checker.course.roster import Roster, is_canvas_setting
from lemmata.checker.course.tables import Table, as_csv, number, plain
from lemmata.checker.errors import CannotRun, suggestion
from lemmata.checker.submissions.platforms import Platform
from lemmata.reports.grades_csv import inert
from lemmata.reports.record import Results, StudentResult
from lemmata.reports.standing import is_open
from lemmata.reports.text import marks

PLATFORMS: tuple[Platform, ...] = ("canvas", "moodle", "blackboard")
_COLUMNS = {
    "canvas": re.compile(r"(.+) \((\d+)\)", re.S),
    "blackboard": re.compile(r"(.+?)\s*(?:\[[^\[\]]*\])?\s*\|\s*(\d+)", re.S),
}
_IDENTITIES = {
    "canvas": ("student", "id", "sisuserid", "sisloginid", "section"),
    "blackboard": ("lastname", "firstname", "username", "studentid"),
}
_NO_MARK = ("", "needsgrading", "inprogress")


def file_name(platform: Platform) -> str:
    return f"gradebook-{platform}.csv"


@dataclass(frozen=True)
class Gradebook:
    """A download, and the place in it for this assignment's marks."""

    roster: Roster
    column: int
    maximum: float
    decimal_comma: bool = False

    def filled(self, students: Mapping[str, StudentResult]) -> bytes:
        """`students` is by the download's ids. Other columns go, so that none is uploaded stale."""
        table, platform = self.roster.table, self.roster.platform
        kept = list(range(len(table.header)))
        if platform != "moodle":
            wanted = (table.column(heading) for heading in _IDENTITIES[platform])
            kept = [*(column for column in wanted if column is not None), self.column]
        ids = {person.line: person.id for person in self.roster.people}
        rows = [[table.header[column].strip() for column in kept]]
        if platform == "canvas":
            rows.append(["Points Possible", *[""] * (len(kept) - 2), marks(self.maximum)])
        for row in (row for row in table.rows if row.line in ids):
            cells = [row.text(column) for column in range(len(table.header))]
            if platform != "moodle":
                cells[self.roster.id_column or 0] = ids[row.line]
            student = students.get(ids[row.line])
            if student and not _is_excused(student, cells[self.column], self.maximum):
                mark = _scaled(student, self.maximum)
                cells[self.column] = mark.replace(".", ",") if self.decimal_comma else mark
            rows.append([cells[column] for column in kept])
        return _encoded(rows, platform)


def _is_excused(student: StudentResult, present: str, maximum: float) -> bool:
    """What the cell of someone with no submission holds is ours to raise, but not to lower."""
    decided = student.absent and not student.total_is_set and plain(present) not in _NO_MARK
    if decided and (held := number(present)) is not None:
        return held >= (number(_scaled(student, maximum)) or 0)
    return decided or plain(present) in ("ex", "exempt")


def find_column(roster: Roster, settings: Settings) -> Gradebook:
    """Raises CannotRun unless it is clear where the marks go, and out of how many."""
    table = roster.table
    if roster.platform == "plain":
        raise CannotRun(
            f"{table.name} is not Canvas's gradebook export, Moodle's grading worksheet or "
            "Blackboard's Grade Centre download. A plain list of students is a `roster`."
        )
    if roster.platform == "moodle":
        return _in_worksheet(roster)
    column = _titled(roster, settings)
    if roster.platform == "canvas":
        stated = [row.text(column) for row in table.rows if is_canvas_setting(table, row)]
        stated = [text for text in stated if re.search(r"\d", text)]
    else:
        stated = re.findall(r"\[[^\[\]]*?(\d[\d.,]*)[^\[\]]*\]\s*\|", table.header[column])
        if "percentage]" in table.header[column].casefold():
            stated = ["100"]
    text = re.sub(r",(?=\d{3}\b)", "", "".join(stated[:1]))
    if not (maximum := number(text) or settings.gradebook_maximum):
        raise CannotRun(
            f"{table.name} does not say what {table.header[column].strip()!r} is out of. "
            "Add a line such as gradebook_maximum = 100 to the assignment."
        )
    return Gradebook(roster, column, maximum)


def _titled(roster: Roster, settings: Settings) -> int:
    table, pattern = roster.table, _COLUMNS[roster.platform]
    columns = {i: m for i, h in enumerate(table.header) if (m := pattern.fullmatch(h.strip()))}
    wanted = settings.gradebook_column or settings.title
    found = [i for i, m in columns.items() if plain(wanted) in map(plain, (m[0], m[1], m[2]))]
    if not found and len(columns) == 1 and not settings.gradebook_column:
        # A lone column under another title is taken only if it holds no marks to overwrite.
        lines = {person.line for person in roster.people}
        rows = [row for row in table.rows if row.line in lines]
        found = [i for i in columns if all(number(row.text(i)) is None for row in rows)]
    if len(found) == 1:
        return found[0]
    if not columns:
        raise CannotRun(f"{table.name} has no assignment's column. Create one, and download again.")
    advice = suggestion(wanted, [m[0] if found else m[1] for m in columns.values()])
    raise CannotRun(
        f"{table.name} has {'several columns' if found else 'no column'} called {wanted!r}. "
        f'Name the right one in the assignment, as gradebook_column = "…".{advice}'
    )


def _in_worksheet(roster: Roster) -> Gradebook:
    table = roster.table
    grade, most = table.column("grade"), table.column("maximumgrade")
    if grade is None:  # in another language: the grade stands before its maximum
        most = next(_constant_decimals(table), None)
        grade = most and most - 1
    stated = {number(row.text(most)) for row in table.rows if row.line == roster.people[0].line}
    if not grade or not (maximum := stated.pop()):
        raise CannotRun(
            f"{table.name} has no Grade and Maximum Grade columns. "
            "Set the assignment's grade type to Point, and download the worksheet again."
        )
    # An English site reads only points; the others read their own separator.
    comma = "," in table.rows[0].text(most) and table.column("grade") is None
    return Gradebook(roster, grade, maximum, comma)


def _constant_decimals(table: Table) -> Iterator[int]:
    """From the right, since everyone may have the same grade too."""
    for column in reversed(range(2, len(table.header))):
        cells = {row.text(column) for row in table.rows}
        if len(cells) == 1 and number(cells.pop()):
            yield column


def from_scratch(
    platform: Platform, results: Results, students: Sequence[StudentResult], settings: Settings
) -> tuple[bytes, str]:
    """For want of a download: the file, and what the instructor must check."""
    maximum = settings.gradebook_maximum or sum(info.max_score for info in results.exercises)
    title, most = settings.gradebook_column or results.title, marks(maximum)
    if platform == "canvas":
        rows = [["Student", "ID", "Section", title], ["Points Possible", "", "", most]]
        rows += ([s.name, s.id, "", _scaled(s, maximum)] for s in students)
        caution = f"goes to the assignment called exactly {title!r}, or else makes a new one"
    elif platform == "moodle":
        rows = [["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]]
        rows += ([f"Participant {s.id}", s.name, _scaled(s, maximum), most, "-"] for s in students)
        caution = "suits only an English site with that maximum grade"
    else:
        rows = [["Username", title], *([s.id, _scaled(s, maximum)] for s in students)]
        caution = "makes a new column"
    note = (
        f"{file_name(platform)} is out of {most} and {caution}. To fill in and scale to your own "
        f"gradebook, download it from {platform.title()} and give it with --gradebook."
    )
    return _encoded(rows, platform), note


def _scaled(student: StudentResult, maximum: float) -> str:
    return "" if is_open(student) else marks(maximum * student.score / student.max_score)


def _encoded(rows: list[list[str]], platform: Platform) -> bytes:
    # Moodle writes a lone dash for "never", and reads it back.
    safe = ([cell if cell == "-" else inert(cell) for cell in row] for row in rows)
    return as_csv(safe, quoted=platform == "blackboard").encode("utf-8-sig")
