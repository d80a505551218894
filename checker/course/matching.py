"""Matches submissions to a roster. In doubt nobody is matched, and the doubt is listed."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from lemmata.checker.course.roster import Person, Roster, loose_id, spellings
from lemmata.checker.course.tables import plain
from lemmata.checker.errors import CannotRun
from lemmata.checker.submissions.collecting.platforms import Platform, is_group_name

MOST_UNLISTED = 50  # with more submissions than this off the list, any absence is in doubt


class Identity(NamedTuple):
    """What is known of a student: from their submission's name, or from a list."""

    id: str
    name: str = ""
    source: Platform = "plain"  # whose kind of id it is
    known_as: Person | None = None  # on another list


@dataclass
class Matching:
    """A roster or a gradebook, with each student's entry in it."""

    roster: Roster
    people: dict[str, Person] = field(default_factory=dict)  # by the student's id in the results
    doubts: dict[str, list[str]] = field(default_factory=dict)  # by person: what may be theirs
    notes: list[str] = field(default_factory=list)

    @property
    def absent(self) -> list[Person]:
        present = {person.id for person in self.people.values()}
        return [person for person in self.roster.people if person.id not in present]


def match(
    roster: Roster, everyone: list[Identity], handed_in: Container[str], known_to_fit: bool = False
) -> Matching:
    """Finds each student's entry in a roster.

    Raises CannotRun for a list that fits nobody, unless it is `known_to_fit` by its groups.
    """
    matching, file = Matching(roster), roster.table.name
    fitting_by_person: dict[Person, list[Identity]] = defaultdict(list)
    unlisted = []
    for who in everyone:
        found = _by_id(roster, who)
        if not found and (who.source != roster.platform or who.source == "plain"):
            found = roster.named(who.name or who.id)
        for person in found:
            fitting_by_person[person].append(who)
        if len(found) == 1:
            matching.people[who.id] = found[0]
        elif found:
            lines = " and ".join(str(person.row.line) for person in found)
            matching.notes.append(f"{_called(who)} could be lines {lines} of {file}: not matched.")
        elif who.id in handed_in:
            unlisted.append(who)
    if not fitting_by_person and not known_to_fit:
        raise CannotRun(
            f"Nobody in {file} matches a submission. Is it this assignment's? Its first id is "
            f"{roster.people[0].id!r}, and the first submission is {_called(everyone[0])}."
        )
    for person, fitting in fitting_by_person.items():
        if len(fitting) > 1:
            # Beside an id, a name that several people share casts no doubt.
            certain = [who for who in fitting if who.id in matching.people]
            if len(certain) == 1 and person in _by_id(roster, certain[0]):
                continue
            for who in certain:
                del matching.people[who.id]
            if certain:
                names, line = " and ".join(map(_called, fitting)), person.row.line
                matching.notes.append(f"{names} all fit line {line} of {file}: not matched.")
        matching.doubts[person.id] = [who.id for who in fitting]
    _note_unlisted(matching, unlisted)
    return matching


def _by_id(roster: Roster, who: Identity) -> list[Person]:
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
        anonymous = same_kind and plain(who.name) == roster.anonymous_name
        if (who.source == "moodle" and not anonymous) or (who.source == "canvas" and not same_kind):
            found = [person for person in found if may_be(person.name, who.name)]
        if found:
            return found
    return []


def may_be(listed: str, downloaded: str) -> bool:
    """Whether two spellings of a name share a word. Numbers alone coincide between systems."""
    words = filter(None, map(plain, listed.split()))
    enough = all if is_group_name(downloaded) else any  # Di is not in Team Discovery
    return not listed or not downloaded or enough(word in plain(downloaded) for word in words)


def _called(who: Identity) -> str:
    return f"{who.name} ({who.id})" if who.name and who.name != who.id else who.id


def _note_unlisted(matching: Matching, unlisted: list[Identity]) -> None:
    absent = matching.absent
    known = {key: p for p in absent for key in (p.id.casefold(), *spellings(p.name))}
    for who in unlisted:
        note = f"{_called(who)} was graded, but is not in {matching.roster.table.name}."
        near = absent
        if who.source == matching.roster.platform != "plain":  # its own ids leave no doubt
            near = [person for person in absent if person.id == who.id]
        elif len(unlisted) <= MOST_UNLISTED:
            text = plain(who.name or who.id)
            keys = get_close_matches(text, known, cutoff=0.75)
            keys += [key for key in known if len(key) > 2 and key in text]
            near = [known[key] for key in keys]
            note += f" Is it {_called(Identity(near[0].id, near[0].name))}?" if near else ""
        for person in near:
            matching.doubts.setdefault(person.id, [who.id])
        matching.notes.append(note)
