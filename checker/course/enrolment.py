"""Which submission is whose. Where that is in doubt, nobody is matched and the doubt is listed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import NamedTuple

from lemmata.checker.course.deadlines import Deadline, moment
from lemmata.checker.course.roster import Person, Roster, loose_id, spellings
from lemmata.checker.course.tables import plain
from lemmata.checker.errors import CannotRun, suggestion
from lemmata.checker.submissions.platforms import Platform
from lemmata.reports.record import ExerciseResult, Results, StudentResult
from lemmata.reports.text import counted

MOST_STRANGERS = 50  # with more, any absence may be a failure to match


class Who(NamedTuple):
    id: str
    name: str = ""
    source: Platform = "plain"  # whose kind of id it is
    known_as: Person | None = None  # on another list


@dataclass
class Matching:
    roster: Roster
    people: dict[str, Person] = field(default_factory=dict)  # by the id of their submission
    doubts: dict[str, list[str]] = field(default_factory=dict)  # by person: what may be theirs
    notes: list[str] = field(default_factory=list)

    @property
    def absent(self) -> list[Person]:
        present = {person.id for person in self.people.values()}
        return [person for person in self.roster.people if person.id not in present]


def match(roster: Roster, everyone: Sequence[Who], handed_in: set[str]) -> Matching:
    matching, file = Matching(roster), roster.table.name
    claims: dict[Person, list[Who]] = defaultdict(list)
    strangers = []
    for who in everyone:
        found = _candidates(roster, who)
        for person in found:
            claims[person].append(who)
        if len(found) == 1:
            matching.people[who.id] = found[0]
        elif found:
            lines = " and ".join(str(person.line) for person in found)
            matching.notes.append(f"{_called(who)} could be lines {lines} of {file}: not matched.")
        elif who.id in handed_in:
            strangers.append(who)
    if not claims:
        raise CannotRun(
            f"Nobody in {file} matches a submission. Is it this assignment's? Its first id is "
            f"{roster.people[0].id!r}, and the first submission is {_called(everyone[0])}."
        )
    for person, claimants in claims.items():
        if len(claimants) > 1:
            # Beside an id, a name that several people share casts no doubt.
            certain = [who for who in claimants if who.id in matching.people]
            if len(certain) == 1 and person in _by_id(roster, certain[0]):
                continue
            for who in certain:
                del matching.people[who.id]
            if certain:
                names = " and ".join(map(_called, claimants))
                matching.notes.append(f"{names} all fit line {person.line} of {file}: not matched.")
        matching.doubts[person.id] = [who.id for who in claimants]
    _list_strangers(matching, strangers)
    return matching


def _candidates(roster: Roster, who: Who) -> list[Person]:
    if who.source == roster.platform != "plain":
        return _by_id(roster, who)
    return _by_id(roster, who) or roster.named(who.name or who.id)


def _by_id(roster: Roster, who: Who) -> list[Person]:
    same_kind = who.source == roster.platform
    own = [who.id] if same_kind or who.source != "moodle" else []  # Moodle's mean nothing elsewhere
    if who.known_as and (not same_kind or who.source == "plain"):
        own += [who.known_as.email, *who.known_as.aliases]
    for text in filter(None, own):
        found = roster.find(text, any_column=not same_kind and roster.platform != "plain")
        if roster.platform == "moodle" and not same_kind:
            found = [person for person in found if person.id != loose_id(text)]
        if same_kind and who.source != "plain":
            found = [person for person in found if person.id.casefold() == text.casefold()]
        if who.source == "moodle" or who.source == "canvas" and not same_kind:
            found = [person for person in found if _may_be(person.name, who.name)]
        if found:
            return found
    return []


def _may_be(listed: str, downloaded: str) -> bool:
    """Whether two spellings of a name share a word. Numbers alone coincide between systems."""
    words = filter(None, map(plain, listed.split()))
    return not listed or not downloaded or any(word in plain(downloaded) for word in words)


def _called(who: Who) -> str:
    return f"{who.name} ({who.id})" if who.name and who.name != who.id else who.id


def _list_strangers(matching: Matching, strangers: list[Who]) -> None:
    absent = matching.absent
    known = {key: p for p in absent for key in (p.id.casefold(), *spellings(p.name))}
    for who in strangers:
        note = f"{_called(who)} was graded, but is not in {matching.roster.table.name}."
        near = absent
        if who.source == matching.roster.platform != "plain":
            near = [
                person for person in absent if person.id == who.id
            ]  # its own ids leave no doubt
        elif len(strangers) <= MOST_STRANGERS:
            text = plain(who.name or who.id)
            keys = get_close_matches(text, known, cutoff=0.75)
            keys += [key for key in known if len(key) > 2 and key in text]
            near = [known[key] for key in keys]
            note += f" Is it {_called(Who(near[0].id, near[0].name))}?" if near else ""
        for person in near:
            matching.doubts.setdefault(person.id, [who.id])
        matching.notes.append(note)


def absentee_id(person: Person, taken: set[str]) -> str:
    return f"{person.id} (roster)" if person.id in taken else person.id


def enrol(results: Results, matching: Matching, handed_in: set[str]) -> None:
    """Give students the roster's names, and add those who handed in nothing."""
    for student in results.students:
        if person := matching.people.get(student.id):
            student.name, student.email = person.name or student.name, person.email
    for person in matching.absent:
        nothing = [ExerciseResult(i.id, "missing", 0, i.max_score) for i in results.exercises]
        most = sum(info.max_score for info in results.exercises)
        student = StudentResult(absentee_id(person, handed_in), 0, most, nothing, person.name)
        student.email, student.absent = person.email, True
        if person.id in matching.doubts:
            student.pending = "A submission that could not be matched may be the missing one."
        results.students.append(student)


class Directory:
    """Finds students by whatever an instructor calls them: any of their ids, or their name."""

    def __init__(self, everyone: Sequence[Who]) -> None:
        self.ids = {who.id for who in everyone}
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for who in everyone:
            other = who.known_as or Person(who.id)
            for text in filter(None, (who.id, other.id, other.email, *other.aliases)):
                self._by_id[loose_id(text)].add(who.id)
            for spelling in spellings(who.name) | spellings(other.name):
                self._by_name[spelling].add(who.id)

    def find(self, text: str) -> set[str]:
        return set({text} & self.ids or self._by_id.get(loose_id(text)) or self.named(text))

    def named(self, name: str) -> set[str]:
        return {who for spelling in spellings(name) for who in self._by_name.get(spelling, ())}


def named_in(paths: Sequence[str], everyone: Sequence[Who]) -> set[str]:
    """The students whose id or name is part of any of these paths, as in `s05_essay.pdf`."""
    directory = Directory(everyone if paths else [])
    patterns = (r"[^/]+(?=\.\w+$)|[^/]+", r"[^/_]+", r"[^\W_]+")
    words = {word for path in paths for each in patterns for word in re.findall(each, path)}
    return {student for word in words for student in directory.find(word)}


def with_extensions(
    deadline: Deadline, everyone: Sequence[Who], strict: bool, notes: list[str]
) -> Deadline:
    """The deadline with each extension under its student's id, whichever way it named them."""
    directory, extensions = Directory(everyone if deadline.extensions else []), {}
    for name, due in deadline.extensions.items():
        found = directory.find(name)
        if len(found) > 1:
            raise CannotRun(f"The extension for {name} fits {' and '.join(sorted(found))}.")
        if found:
            extensions[found.pop()] = due
            continue
        advice = suggestion(name, sorted(directory.ids))
        problem = f"The extension for {name} fits nobody.{advice * ('Did you' in advice)}"
        if strict:
            raise CannotRun(problem)
        notes.append(problem)
    return replace(deadline, extensions=extensions)


def times(matching: Matching, deadline: Deadline) -> dict[str, str]:
    """When each student handed in, where a list says."""
    found = {}
    for student, person in matching.people.items():
        try:
            if person.submitted:
                found[student] = moment(person.submitted, deadline.due.tzinfo).isoformat()
        except ValueError as error:
            raise CannotRun(f"{matching.roster.table.name}, line {person.line}: {error}") from None
    return found


def note_unknown_times(results: Results, deadline: Deadline, platform: Platform) -> None:
    for student in results.students:
        extension = deadline.extensions.get(student.id)
        if student.absent and extension and extension > datetime.now(UTC):
            student.pending = "The extension has not run out yet."
    unknown = sum(not s.absent and not s.submitted_at for s in results.students)
    if unknown and deadline.per_day and platform != "canvas":  # which says who was late
        advice = (
            "Give Moodle's grading worksheet, downloaded in English, with --gradebook."
            if platform == "moodle"
            else "Give the times in a roster column called “submitted”."
        )
        results.notes.append(
            f"No time is known for {counted(unknown, 'submission')}, so no late penalty was "
            f"applied there. {advice}"
        )
