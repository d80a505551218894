"""Split a class's folder or zip into students, and load one student at a time."""

import posixpath
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from lemmata.checker.submissions import kinds, platforms
from lemmata.checker.submissions.downloads import Entry, top_level
from lemmata.checker.submissions.model import Submission
from lemmata.checker.submissions.platforms import Claim, Platform
from lemmata.checker.submissions.sources import File, Loader
from lemmata.reports.record import FileRecord

_SUPERSEDED = "a later attempt replaces it"
_PASSED_OVER = "hidden files, backups, compiled code and tools' folders are not read"


class Handin(Struct, frozen=True):
    """Where one student's files are. Small and picklable: nothing is read until `load`."""

    id: str
    name: str  # as the download spells it, if it does
    prefix: str  # what the download puts before the student's own file names
    in_folder: bool  # whether `prefix` is a folder, or only the start of each name
    entries: list[tuple[Claim, Entry]]

    def load(self) -> Submission:
        claims = [claim for claim, _ in self.entries]
        attempt = max((c.attempt for c in claims if c.file), default=claims[-1].attempt)
        loader, name = Loader(), self.name
        files: list[File] = []
        for claim, entry in self.entries:
            if claim.attempt and not claim.file:
                name = platforms.receipt(entry.text())[0] or name
            elif claim.attempt != attempt:
                label = f"{claim.file} ({claim.attempt.replace('T', ' ')})"
                loader.unread.append(FileRecord(label, unread=_SUPERSEDED))
            elif any(c.file == claim.file and c.upload > claim.upload for c in claims):
                loader.unread.append(FileRecord(claim.prefix + claim.file, unread=_SUPERSEDED))
            else:
                files += entry.files(claim.file)
        loader.add(files)
        _drop_resubmitted(loader, [claim.file for claim in claims if claim.upload])
        if not any(kinds.kind_of(file) in ("script", "notebook") for file in loader.files):
            hidden = sorted(loader.passed_over)[:10]
            loader.unread += (FileRecord(place, unread=_PASSED_OVER) for place in hidden)
        if not loader.files and not loader.unread:
            loader.unread.append(FileRecord(self.prefix, unread="it holds no files"))
        late = any(claim.late for claim in claims)
        return loader.submission(self.id, name, attempt, late)


class Collection(Struct, frozen=True):
    platform: Platform
    handins: list[Handin]  # by id
    strays: dict[str, str]  # what is nobody's, and why it was not graded

    @property
    def notes(self) -> list[str]:
        return [f"{name} was not graded: {why}." for name, why in self.strays.items()]


def collect(path: str | Path) -> Collection:
    """The students in a folder or zip. Raises ValueError if it cannot be read, or holds none."""
    path = Path(path)
    entries, strays = top_level(path)
    copies = kinds.checkpoints(entries)
    folders = {name: entry.is_folder for name, entry in entries.items() if name not in copies}
    platform, claims = platforms.recognise(folders, lambda name: entries[name].text())
    if platform == "plain" and not any(folders.values()) and len(entries) == 1:
        inner = next(iter(entries.values()))
        with suppress(ValueError):  # a folder that holds only the platform's zip
            if inner.members is None and (download := collect(inner.path)).platform != "plain":
                return download
    names: dict[str, list[str]] = defaultdict(list)
    for name in sorted(folders):
        if name in claims:
            names[claims[name].id].append(name)
        else:
            strays[name] = "it is not named as any student's work"
    if not names:
        raise ValueError(f"{path} holds no submissions: expected a folder or a file per student.")
    handins = []
    for id, own in sorted(names.items()):
        own.sort(key=lambda name: (claims[name].attempt, claims[name].upload, folders[name]))
        main = next((name for name in reversed(own) if "_onlinetext" not in name), own[-1])
        pairs = [(claims[name], entries[name]) for name in own]
        handins.append(Handin(id, claims[main].name, claims[main].prefix, folders[main], pairs))
    return Collection(platform, handins, strays)


def _drop_resubmitted(loader: Loader, uploads: list[str]) -> None:
    """Canvas renames a second `work.py` to `work-1.py`, but `part-2.py` follows `part-1.py`."""

    def original(name: str) -> str:
        stem, extension = posixpath.splitext(name)
        return kinds.without_copy_mark(stem) + extension

    def held(upload: str) -> list[str]:
        return [name for name in loader.files if upload in (name, name.partition("/")[0])]

    def contents(upload: str) -> set[bytes]:
        defined = re.compile(rb"def +\w+|\[[A-Za-z]+[-_][\w-]+\]")
        return {found for name in held(upload) for found in defined.findall(loader.files[name])}

    latest = {original(name): name for name in uploads}
    for name in uploads:
        newer = latest[original(name)]
        if name == newer:
            continue
        old, new = contents(name), contents(newer)
        renamed = original(name) in uploads
        if (old and old <= new) or (renamed and (old & new or not (old and new))):
            for inner in held(name):
                del loader.files[inner]
            loader.unread.append(FileRecord(name, unread=_SUPERSEDED))
