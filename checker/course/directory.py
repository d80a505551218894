"""Finds students by whatever people call them: in a command, an extension or a file's name."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from lemmata.checker.assignment.deadlines import Deadline
from lemmata.checker.course.matching import Identity
from lemmata.checker.course.roster import Person, loose_id, spellings
from lemmata.checker.course.tables import plain
from lemmata.checker.errors import CannotRun, did_you_mean


class Directory:
    """Looks students up by their own id, then by another id or email, and then by name."""

    def __init__(self, everyone: Sequence[Identity], groups: Mapping[str, str] = {}) -> None:
        self._by_group: dict[str, set[str]] = defaultdict(set)
        for student, group in groups.items():
            self._by_group[plain(group)].add(student)
        self._ids = {who.id for who in everyone}
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for who in everyone:
            other = who.known_as or Person(who.id)
            for text in filter(None, (who.id, other.id, other.email, *other.aliases)):
                self._by_id[loose_id(text)].add(who.id)
            for spelling in spellings(who.name) | spellings(other.name):
                self._by_name[spelling].add(who.id)

    def find(self, text: str) -> set[str]:
        return set({text} & self._ids or self._by_id.get(loose_id(text)) or self.named(text))

    def members(self, group: str) -> set[str]:
        return self._by_group.get(plain(group), set())

    def named(self, name: str) -> set[str]:
        return {who for spelling in spellings(name) for who in self._by_name.get(spelling, ())}

    def named_in(self, paths: Collection[str]) -> set[str]:
        """Returns the students whose id or name is in any of these paths, as in `s05_essay.pdf`."""
        patterns = (r"[^/]+(?=\.\w+$)|[^/]+", r"[^/_]+", r"[^\W_]+")
        words = {word for path in paths for each in patterns for word in re.findall(each, path)}
        return {student for word in words for student in self.find(word)}

    def extensions_by_id(self, deadline: Deadline, notes: list[str] | None = None) -> Deadline:
        """Returns the deadline with each extension keyed by student id, however it named them.

        One that fits nobody raises CannotRun, unless there are `notes` to list it in.
        """
        extensions: dict[str, datetime] = {}
        for name, due in deadline.extensions.items():
            found = self.find(name)
            if len(found) > 1:
                raise CannotRun(f"The extension for {name} fits {' and '.join(sorted(found))}.")
            if found:
                extensions[found.pop()] = due
            elif members := self.members(name):
                extensions = dict.fromkeys(members, due) | extensions
            else:
                problem = f"The extension for {name} fits nobody.{did_you_mean(name, self._ids)}"
                if notes is None:
                    raise CannotRun(problem)
                notes.append(problem)
        return replace(deadline, extensions=extensions)
