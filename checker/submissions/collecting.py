"""Split a class's folder or zip into students, and load one student at a time."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from lemmata.checker.submissions import kinds, platforms, sources
from lemmata.checker.submissions.model import Submission
from lemmata.checker.submissions.platforms import Claim, Platform
from lemmata.checker.submissions.sources import File, Loader
from lemmata.checker.submissions.text import decode
from lemmata.reports.record import FileRecord

_CLASS_FOLDER = re.compile(r"(?i).*(?:submissions|hand-?ins|students|class)")
_OWN_NAMES = {"answers", "code", "helpers", "main", "notebooks", "src", "work"}  # no one's id
_SUPERSEDED = "a later attempt replaces it"
_PASSED_OVER = "hidden files, backups, compiled code and tools' folders are not read"


class Entry(Struct, frozen=True):
    """A top-level file or folder of the download."""

    path: str  # on disk: its own, or the zip's
    members: list[tuple[int, str]] | None = None  # in a zip: each file's index and path within

    def files(self, name: str) -> Iterator[File]:
        if self.members is None:
            yield from sources.on_disk(self.path, name)
            return
        try:
            archive = sources.open_zip(self.path)
            for index, inner in self.members:
                path = "/".join(filter(None, (name, inner)))
                yield sources.in_zip(archive, archive.filelist[index], path)
        except (*sources.UNREADABLE, IndexError) as error:
            yield File(name or ".", refusal=f"the download could not be read: {error}")

    def text(self) -> str:
        """A small file's text, or nothing."""
        loader = Loader()
        loader.add(self.files("text"))
        with suppress(ValueError):
            return decode(loader.files.get("text", b""))
        return ""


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
        return _submission(self.id, loader, name, attempt, late)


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
    strays: dict[str, str] = {}
    try:
        entries = (_folder_entries if path.is_dir() else _zip_entries)(path, strays)
    except FileNotFoundError:
        raise ValueError(f"{path} does not exist.") from None
    except sources.UNREADABLE as error:
        raise ValueError(f"{path} is not a folder or a readable zip ({error}).") from None
    copies = kinds.checkpoints(entries)
    folders = {name: _is_folder(entry) for name, entry in entries.items() if name not in copies}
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


def collect_one(path: str | Path) -> Submission:
    """One's own work: a folder, an archive, or a file with what it names from beside it."""
    path = Path(path).resolve()
    if not path.exists():
        raise ValueError(f"{path} does not exist.")
    loader = Loader()
    if path.is_dir():
        files = [f for f in sources.on_disk(str(path), "", follow_links=True) if not f.litter]
        if any(kinds.kind_of(file.name) in kinds.WORK for file in files):
            # An archive beside the work is a backup of it, or data.
            files = [file for file in files if kinds.kind_of(file.name) != "archive"]
        loader.add(files)
    else:
        loader.add(sources.on_disk(str(path), sources.tidy(path.name).lstrip(".")))
        if kinds.kind_of(path.name) in ("script", "notebook"):
            _add_neighbours(loader, path.parent)
    return _submission(sources.tidy(path.name if path.is_dir() else path.stem), loader)


def _submission(
    id: str, loader: Loader, name: str = "", submitted_at: str = "", late: bool = False
) -> Submission:
    files = dict(sorted(loader.files.items()))
    return Submission(id, files, name, loader.unread, submitted_at, late, loader.damaged)


def _add_neighbours(loader: Loader, folder: Path) -> None:
    """The modules that a lone file imports and the data that it names, as at home."""
    asked = re.compile(
        rb"\b(?:from|import|run) +\.?(\w+(?: *, *\w+)*)|['\"]([\w./-]+\.\w+)\\?['\"]"
    )
    seen = set(loader.files)
    pending = list(seen)
    for name in pending:
        for modules, data in asked.findall(loader.files.get(name, b"")):
            words = re.findall(r"\w+", modules.decode())
            wanted = [*words, *(f"{word}.py" for word in words), data.decode()]
            for other in wanted:
                is_data = kinds.kind_of(other) == "other" and ".." not in other
                usable = other[:1] not in "/." and (is_data or other[:-3] in words)
                if usable and other not in seen and os.path.exists(folder / other):
                    before = set(loader.files)
                    loader.add(sources.on_disk(str(folder / other), other, follow_links=True))
                    pending += (n for n in loader.files.keys() - before if n.endswith(".py"))
                seen.add(other)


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


def _is_folder(entry: Entry) -> bool:
    if entry.members is None:
        return os.path.isdir(entry.path)
    return not entry.members or any(inner for _, inner in entry.members)


def _is_output(entry: Entry) -> bool:
    """An earlier run's folder. A student's own may hold a report too, but beside their work."""
    if not all(os.path.exists(Path(entry.path, ours)) for ours in ("results.json", "grades.csv")):
        return False
    names = {file.name for file in entry.files("")} - {"feedback.zip"}
    return not any(map(kinds.holds_work, names))


def _folder_entries(folder: Path, strays: dict[str, str]) -> dict[str, Entry]:
    children = [each for each in folder.absolute().iterdir() if not platforms.is_litter(each.name)]
    entries = {sources.tidy(child.name): Entry(str(child)) for child in children}
    if len(entries) < len(children):
        raise ValueError("two of its names differ only in how a character is encoded")
    for name, entry in list(entries.items()):
        if _is_output(entry):
            del entries[name]
            strays[name] = "it holds the reports of an earlier run, and no work"
    only = _only_folder(entries)
    if only and not os.path.islink(entries[only].path):
        within: dict[str, str] = {}
        inside = _folder_entries(Path(entries[only].path), within)
        if _wraps_class(only, inside, zipped=False):
            strays |= within | _outside(only, entries)
            return inside
    return entries


def _outside(wrapper: str, entries: dict[str, Entry]) -> dict[str, str]:
    return {name: f"it is outside {wrapper}" for name in entries if name != wrapper}


def _zip_entries(path: Path, strays: dict[str, str]) -> dict[str, Entry]:
    if path.exists() and not path.is_file():
        raise ValueError("it is not an ordinary file")
    members = []
    for index, info in enumerate(sources.open_zip(str(path.absolute())).filelist):
        name = sources.zip_name(info)
        if re.match(r"/|\.\./|[A-Za-z]:/", name):
            strays[name] = "its path leads out of the archive"
        elif name and not platforms.is_litter(name.partition("/")[0]):
            members.append((index, name))
    group = partial(_grouped, str(path.absolute()))
    entries = group(members)
    while only := _only_folder(entries):
        members = [(i, n.removeprefix(f"{only}/")) for i, n in members if n.startswith(f"{only}/")]
        inside = group(members)
        if not _wraps_class(only, inside, zipped=True):
            break
        strays |= _outside(only, entries)
        strays |= {f"{only}/{n}": why for _, n in members if (why := sources.escape(_top(n)))}
        entries = inside
    return entries


def _top(name: str) -> str:
    return "".join(name.partition("/")[:2])


def _grouped(archive: str, members: list[tuple[int, str]]) -> dict[str, Entry]:
    groups: dict[str, list[tuple[int, str]]] = {}
    for index, name in members:
        top, _, inner = name.partition("/")
        if top and not platforms.is_litter(top) and not sources.escape(_top(name)):
            group = groups.setdefault(top, [])
            if not name.endswith("/"):
                group.append((index, inner))
    return {top: Entry(archive, group) for top, group in groups.items()}


def _only_folder(entries: dict[str, Entry]) -> str:
    """The one folder that holds all the work, unless it is a student's from Moodle."""
    holders = [
        name for name, entry in entries.items() if _is_folder(entry) or kinds.holds_work(name)
    ]
    if len(holders) == 1 and _is_folder(entries[holders[0]]) and not _is_download(entries):
        return holders[0]
    return ""


def _is_download(entries: dict[str, Entry]) -> bool:
    folders = {name: _is_folder(entry) for name, entry in entries.items()}
    return platforms.recognise(folders, lambda _: "")[0] != "plain"


def _wraps_class(name: str, inside: dict[str, Entry], *, zipped: bool) -> bool:
    """Zipping a class's folder adds a level; a class of one student looks much the same."""
    if _CLASS_FOLDER.fullmatch(name) or _is_download(inside):
        return True
    loose = [inner for inner in inside if kinds.holds_work(inner)]
    folders = [inner for inner, entry in inside.items() if _is_folder(entry)]
    stems = {*folders, *map(kinds.stem_of, loose)}
    if not _OWN_NAMES.isdisjoint(stem.casefold() for stem in stems):
        return False
    if not zipped:
        return not loose and len(folders) > 2
    if not loose:
        return bool(folders)
    scripts = [inner for inner in loose if kinds.kind_of(inner) == "script"][:20]
    imported = (re.findall(r"(?:from|import) +(\w+)", inside[s].text()) for s in scripts)
    return len(stems) > 1 and all(map(stems.isdisjoint, imported))
