"""Finds students by whatever people call them: in a command, an extension or a file's name."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from difflib import get_close_matches

from lemmata.checker.assignment.deadlines import Deadline
from lemmata.checker.course.matching import Identity
from lemmata.checker.course.roster import Person, loose_id, spellings
from lemmata.checker.course.tables import plain
from lemmata.checker.errors import CannotRun


class Directory:
    """A student's own id comes first, then any other id or email of theirs, then their name.

    `groups` gives each student's group.
    """

    def __init__(
        self, everyone: Sequence[Identity], groups: Mapping[str, str] | None = None
    ) -> None:
        self._by_group: dict[str, set[str]] = defaultdict(set)
        for student, group in (groups or {}).items():
            self._by_group[plain(group)].add(student)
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

    def members(self, group: str) -> set[str]:
        return set(self._by_group.get(plain(group), ()))

    def named(self, name: str) -> set[str]:
        return {who for spelling in spellings(name) for who in self._by_name.get(spelling, ())}


def named_in(paths: Sequence[str], everyone: Sequence[Identity]) -> set[str]:
    """The students whose id or name is part of any of these paths, as in `s05_essay.pdf`."""
    directory = Directory(everyone if paths else [])
    patterns = (r"[^/]+(?=\.\w+$)|[^/]+", r"[^/_]+", r"[^\W_]+")
    words = {word for path in paths for each in patterns for word in re.findall(each, path)}
    return {student for word in words for student in directory.find(word)}


def with_extensions(
    deadline: Deadline,
    everyone: Sequence[Identity],
    notes: list[str] | None = None,
    groups: Mapping[str, str] | None = None,
) -> Deadline:
    """The deadline with each extension under its student's id, whichever way it named them.

    One that fits nobody raises CannotRun, unless there are `notes` to list it in.
    """
    directory = Directory(everyone if deadline.extensions else [], groups)
    extensions: dict[str, datetime] = {}
    for name, due in deadline.extensions.items():
        found = directory.find(name)
        if len(found) > 1:
            raise CannotRun(f"The extension for {name} fits {' and '.join(sorted(found))}.")
        if found:
            extensions[found.pop()] = due
            continue
        if members := directory.members(name):
            extensions = dict.fromkeys(members, due) | extensions
            continue
        problem = f"The extension for {name} fits nobody."
        if near := get_close_matches(name.lower(), directory.ids, n=1):
            problem += f" Did you mean {near[0]!r}?"
        if notes is None:
            raise CannotRun(problem)
        notes.append(problem)
    return replace(deadline, extensions=extensions)
