"""Issues private links. The database holds their hashes, and the instructor's file the links."""

import hashlib
import re
import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from lemmata.checker.course.roster import Person
from lemmata.checker.course.tables import as_csv
from lemmata.checker.grading.digests import digest
from lemmata.checker.grading.variants import variant_id
from lemmata.checker.storage import write_atomically
from lemmata.checker.submissions.text import decode
from lemmata.checker.web.services.store import Store
from lemmata.reports.exports.grades_csv import inert

INSTRUCTOR = Person("", "Instructor")  # no roster has an empty id
_SECRET = re.compile(r"/link/([0-9a-f]{40})")


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Links:
    def __init__(self, store: Store, students: Sequence[Person], file: Path) -> None:
        self._store, self._file = store, file
        self._people = {person.id: person for person in [INSTRUCTOR, *students]}

    def holder(self, secret: str) -> Person | None:
        """Finds whose link this is. Whoever has left the roster no longer has one."""
        found = self._store.holder(_hashed(secret))
        return None if found is None else self._people.get(found)

    def enrol(self, url: str) -> None:
        """Gives a link to everyone who has never had one."""
        with self._store.transaction():
            known = self._store.variant_names()
            taken = {variant_id("", name) for name in known.values()}
            newcomers = [person for person in self._people if person not in known]
            for person in newcomers:
                # `ann.lee` and `ann_lee` would share a variant id, which `grade` holds back.
                name = person if variant_id("", person) not in taken else digest(person)
                taken.add(variant_id("", name))
                self._store.add_person(person, name)
            moved = self._store.fact("url") != url
            self._store.set_fact("url", url)
            if newcomers or (moved and self._file.exists()):
                self._issue(newcomers)

    def renew(self, person: Person) -> str:
        """Makes a new link, which ends the old one."""
        with self._store.transaction():
            return self._issue([person.id])[person.id]

    def revoke(self, person: Person) -> None:
        with self._store.transaction():
            self._store.set_link(person.id, None)
            self._issue([])

    def _issue(self, people: Iterable[str]) -> dict[str, str]:
        """Makes links and rewrites their file. Call it in a transaction, so that none is lost."""
        known = []
        with suppress(FileNotFoundError, ValueError):
            known = _SECRET.findall(decode(self._file.read_bytes()))
        for person in people:
            known.append(secrets.token_hex(20))
            self._store.set_link(person, _hashed(known[-1]))
        url = self._store.fact("url")
        links = {who.id: f"{url}/link/{each}" for each in known if (who := self.holder(each))}
        rows = [
            [*map(inert, (who.id or "(instructor)", who.name, who.email)), links[who.id]]
            for who in self._people.values()
            if who.id in links
        ]
        table = as_csv([["id", "name", "email", "link"], *rows])
        write_atomically(self._file, table, durable=True, private=True)
        return links
