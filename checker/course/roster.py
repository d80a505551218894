"""Reads who is in the class, from a spreadsheet or from a platform's gradebook download."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lemmata.checker.course import worksheets
from lemmata.checker.course.tables import Row, Table, contents, parse_table, plain
from lemmata.checker.errors import CannotRun
from lemmata.checker.submissions.collecting.platforms import Platform

IDS = (
    *("id", "canvasuserid", "studentid", "studentnumber", "studentno", "idnumber", "sid", "userid"),
    *("username", "login", "loginid", "netid", "sisuserid", "sisloginid", "identifier"),
    *("uid", "matriculationnumber", "candidatenumber"),
)
EMAILS = ("email", "emailaddress", "studentemail", "mail", "emailadresse", "adressedecourriel")
NAMES = ("name", "fullname", "studentname", "student")
FIRST_NAMES = ("firstname", "givenname", "forename", "first")
LAST_NAMES = ("lastname", "surname", "familyname", "last")
TIMES = ("submitted", "submittedat", "submissiontime", "lastmodifiedsubmission")
TEAMS = ("team", "teamname", "pair", "projectteam", "projectgroup", "assignmentgroup")
GROUPS = (  # these may be tutorial groups
    *("group", "groupname", "groups", "groupid", "groupnumber", "groupno"),
    *("gruppe", "groupe", "grupo", "gruppo", "groep"),
)

_NO_GROUP = ("", "0", "na", "no", "none", "nogroup", "solo", "alone", "individual", "tbc", "tbd")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")


@dataclass(frozen=True)
class Person:
    """One entry of a roster."""

    id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()  # their other ids
    submitted: str = ""  # when they handed in, as written, where the roster says
    row: Row = field(default=Row(0, []), compare=False)
    group: str = ""
    status: str = ""  # of their submission on Moodle, as `plain` spells it


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    platform: Platform  # whose download it is
    table: Table
    id_column: int | None

    @property
    def has_groups(self) -> bool:
        return any(person.group for person in self.people)

    @cached_property
    def anonymous_name(self) -> str:
        """What Moodle calls everyone under anonymous marking, as `plain` spells it."""
        identifier = worksheets.IDENTIFIER.fullmatch(self.people[0].row.text(self.id_column))
        return plain(identifier[1]) if identifier and self.platform == "moodle" else ""

    def has_ids_of(self, platform: Platform) -> bool:
        """Whether a platform knows these people by the ids that they have here."""
        heading = self.table.plain_header[self.id_column or 0]
        named = {"canvasuserid": "canvas", "username": "blackboard"}.get(heading)
        return platform in (self.platform, named)

    def find(self, text: str, *, any_column: bool = False) -> list[Person]:
        """Returns everyone whom an id or email could mean, by the strictest reading that fits."""
        readings = [("any", text.strip().casefold()), ("loose", loose_id(text))]
        if not any_column:
            readings.insert(0, ("id", text))
        return next((self._index[each] for each in readings if each in self._index), [])

    def named(self, name: str) -> list[Person]:
        """Returns everyone of this name, whichever part of it comes first."""
        return self._index.get(("name", plain(name)), [])

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[Person]]:
        index = defaultdict(list)
        for person in self.people:
            ids = [person.id, person.email, *person.aliases]
            keys = {("id", person.id), *(("any", each.casefold()) for each in ids)}
            keys |= {("loose", loose_id(each)) for each in [*ids, person.email.partition("@")[0]]}
            keys |= {("name", spelling) for spelling in spellings(person.name)}
            for key in keys:
                if key[1]:
                    index[key].append(person)
        return dict(index)


def loose_id(text: str) -> str:
    """Reduces an id to what is left once a spreadsheet has taken it for a number.

    >>> loose_id("00120"), loose_id("120.0"), loose_id("S07")
    ('120', '120', 's07')
    """
    digits = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", text.strip())
    return digits[1] if digits else text.strip().casefold()


def spellings(name: str) -> set[str]:
    """Returns a name in plain letters, with each of its words in turn coming first.

    >>> sorted(spellings("Ng, Zoë"))
    ['ngzoe', 'zoeng']
    """
    words = list(filter(None, map(plain, re.split(r"[\s,_]+", name))))[:12]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def read_roster(path: Path) -> Roster:
    """Reads a roster. Raises CannotRun, with the line and the cause, if it cannot be trusted."""
    return parse_roster(contents(path), str(path))


def parse_roster(raw: bytes, name: str = "The roster") -> Roster:
    table = parse_table(raw, name, _is_header, "a column called id, username or email")
    platform = _platform(table)
    email, full = table.column(*EMAILS), table.column(*NAMES)
    first, last = table.column(*FIRST_NAMES), table.column(*LAST_NAMES)
    time, group, status = table.column(*TIMES), table.column(*TEAMS, *GROUPS), None
    others = [column for column in map(table.column, IDS) if column is not None]
    own = table.column("username") if platform == "blackboard" else table.column(*IDS, *EMAILS)
    if own is None:  # beside a name, "Student" or "Student #" is an id
        own, full = table.column("student"), table.column(*NAMES[:-1])
    if platform == "moodle":
        own = table.column("identifier") or 0
        full, status, time, _ = worksheets.columns(table)
    groups: dict[str, str] = {}  # each as it is first spelt
    people: dict[str, Person] = {}
    for row in table.rows:
        who = row.text(full) or f"{row.text(first)} {row.text(last)}"
        if platform == "moodle" and not who.strip():
            who = row.text(own)
        elif platform == "canvas" and full is None:
            who = f"{row.text(last)}, {row.text(first)}".strip(", ")
        if _is_nobody(table, row, platform, who):
            continue
        if table.overflows(row):
            table.refuse(row, "There are more cells than headings. Put a name's comma in quotes.")
        person = Person(
            id=_checked_id(table, row, row.text(own), platform),
            name=" ".join(who.split()),
            email=row.text(email),
            aliases=tuple(filter(None, (row.text(column) for column in others if column != own))),
            submitted=row.text(time) if re.search(r"\d.*\d", row.text(time)) else "",
            row=row,
            group=_group(row.text(group), groups),
            status=plain(row.text(status).partition(" - ")[0]),  # how late it was may follow
        )
        earlier = people.setdefault(person.id, person)
        if (earlier.name, earlier.email) != (person.name, person.email):
            table.refuse(row, f"The id {person.id} is also on line {earlier.row.line}.")
    if not people:
        raise CannotRun(f"{name} lists nobody.")
    return Roster(list(people.values()), platform, table, own)


def _group(cell: str, spelt: dict[str, str]) -> str:
    """Spells a group as it was first spelt: `team1` is `Team 1`, but `1.11` is not `11.1`."""
    pieces = re.findall(r"\d+|[^\W\d_]+", loose_id(cell))
    key = " ".join(map(loose_id, pieces))
    return "" if plain(key) in _NO_GROUP else spelt.setdefault(key, " ".join(cell.split()))


def _is_header(cells: list[str], below: list[str]) -> bool:
    headings = set(map(plain, cells))
    numbered = "student" in headings and not headings.isdisjoint((*NAMES[:-1], *LAST_NAMES))
    has_ids = numbered or not headings.isdisjoint((*IDS, *EMAILS))
    is_worksheet = worksheets.is_worksheet(cells, below) or worksheets.is_reordered(cells, [below])
    return has_ids or is_worksheet


def _platform(table: Table) -> Platform:
    headings = set(table.plain_header)
    first = [row.text(0) for row in table.rows[:1]]
    # Anyone's own list may have a last name, an id and a section too.
    has_marks = any(re.search(r" \(\d+\)\s*$", heading) for heading in table.header)
    has_split_names = "lastname" in headings and (has_marks or "sisloginid" in headings)
    if ("student" in headings or has_split_names) and {"id", "section"} <= headings:
        return "canvas"
    if "username" in headings and any(re.search(r"\|\s*\d+\s*$", h) for h in table.header):
        return "blackboard"
    if {"identifier", "grade"} <= headings:
        return "moodle"
    if worksheets.is_reordered(table.header, [row.cells for row in table.rows]):
        raise CannotRun(
            f"{table.name} seems to be Moodle's grading worksheet with its columns reordered. "
            "Unless its headings are in English, they are known only by their order. "
            "Download the worksheet again, and leave its columns where they are."
        )
    return "moodle" if worksheets.is_worksheet(table.header, first) else "plain"


def is_canvas_setting(table: Table, row: Row) -> bool:
    """Whether a row is one like “Points Possible”, which has neither an id nor a section."""
    return not any(row.text(table.column(heading)) for heading in ("id", "section"))


def _is_nobody(table: Table, row: Row, platform: Platform, name: str) -> bool:
    """Whether a row is Canvas's settings or test student, or a rule, comment or total."""
    if platform == "canvas":
        is_test_student = plain(name) in ("studenttest", "teststudent")
        return is_test_student or is_canvas_setting(table, row)
    remark = re.match(r"#\s|(?i:(grand )?totals?:?( |$))", row.text(0))
    return bool(remark) or not plain("".join(row.cells))


def _checked_id(table: Table, row: Row, text: str, platform: Platform) -> str:
    if not text:
        table.refuse(row, "This row has no id. Give it one, or delete it.")
    if _ROUNDED.fullmatch(text):
        table.refuse(row, f"A spreadsheet has rounded an id to {text}. Format that column as text.")
    if platform != "moodle":
        return re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", text)
    if not (participant := worksheets.IDENTIFIER.fullmatch(text)):
        table.refuse(row, f"Expected an identifier such as “Participant 12”, not {text!r}.")
    return participant[2]
