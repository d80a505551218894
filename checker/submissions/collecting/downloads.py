"""Lists the top level of a class's folder or zip, looking inside any folder that only wraps it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from lemmata.checker.submissions import kinds
from lemmata.checker.submissions.collecting import loader, platforms
from lemmata.checker.submissions.text import decode

_CLASS_FOLDER = re.compile(r"(?i).*(?:submissions|hand-?ins|students|class)")
_OWN_NAMES = {"answers", "code", "helpers", "main", "notebooks", "src", "work"}  # never an id


class Entry(Struct, frozen=True):
    """A top-level file or folder of the download."""

    path: str  # on disk: its own, or the zip's
    members: list[tuple[int, str]] | None = None  # in a zip: each file's index and path within

    @property
    def is_folder(self) -> bool:
        if self.members is None:
            return os.path.isdir(self.path)
        return not self.members or any(inner for _, inner in self.members)

    def files(self, name: str) -> Iterator[loader.File]:
        """List the files that it holds, unread, with their paths under `name`."""
        if self.members is None:
            yield from loader.on_disk(self.path, name)
            return
        try:
            archive = loader.open_zip(self.path)
            for index, inner in self.members:
                path = "/".join(filter(None, (name, inner)))
                yield loader.in_zip(archive, archive.filelist[index], path)
        except (*loader.UNREADABLE, IndexError) as error:
            yield loader.File(name or ".", refusal=f"the download could not be read: {error}")

    def text(self) -> str:
        """Return a small file's text, or "" if it cannot be read as text."""
        loaded = loader.Loader()
        loaded.add(self.files("text"))
        with suppress(ValueError):
            return decode(loaded.files.get("text", b""))
        return ""


def top_level(path: Path) -> tuple[dict[str, Entry], dict[str, str]]:
    """Return the entries by name, and the reason for each name that is left out.

    Raises ValueError if the folder or zip cannot be read.
    """
    unassigned: dict[str, str] = {}
    try:
        list_entries = _folder_entries if path.is_dir() else _zip_entries
        return list_entries(path, unassigned), unassigned
    except FileNotFoundError:
        raise ValueError(f"{path} does not exist.") from None
    except loader.UNREADABLE as error:
        raise ValueError(f"{path} is not a folder or a readable zip ({error}).") from None


def _is_output(entry: Entry) -> bool:
    """Whether it is an earlier run's output folder: it holds our reports, and no work."""
    if not all(os.path.exists(Path(entry.path, ours)) for ours in ("results.json", "grades.csv")):
        return False
    names = {file.name for file in entry.files("")} - {"feedback.zip"}
    return not any(map(kinds.holds_work, names))


def _folder_entries(folder: Path, unassigned: dict[str, str]) -> dict[str, Entry]:
    children = [each for each in folder.absolute().iterdir() if not platforms.is_ignored(each.name)]
    entries = {loader.normalise_path(child.name): Entry(str(child)) for child in children}
    if len(entries) < len(children):
        raise ValueError("two of its names differ only in how a character is encoded")
    for name, entry in list(entries.items()):
        if _is_output(entry):
            del entries[name]
            unassigned[name] = "it holds the reports of an earlier run, and no work"
    only = _only_folder(entries)
    if only and not os.path.islink(entries[only].path):
        within: dict[str, str] = {}
        inside = _folder_entries(Path(entries[only].path), within)
        if _wraps_class(only, inside, zipped=False):
            unassigned |= within | _outside(only, entries)
            return inside
    return entries


def _outside(wrapper: str, entries: dict[str, Entry]) -> dict[str, str]:
    return {name: f"it is outside {wrapper}" for name in entries if name != wrapper}


def _zip_entries(path: Path, unassigned: dict[str, str]) -> dict[str, Entry]:
    if path.exists() and not path.is_file():
        raise ValueError("it is not an ordinary file")
    archive, members = str(path.absolute()), []
    for index, info in enumerate(loader.open_zip(archive).filelist):
        name = loader.zip_name(info)
        if re.match(r"/|\.\./|[A-Za-z]:/", name):
            unassigned[name] = "its path leads out of the archive"
        elif name and not platforms.is_ignored(name.partition("/")[0]):
            members.append((index, name))
    entries = _grouped(archive, members)
    while only := _only_folder(entries):
        members = [(i, n.removeprefix(f"{only}/")) for i, n in members if n.startswith(f"{only}/")]
        inside = _grouped(archive, members)
        if not _wraps_class(only, inside, zipped=True):
            break
        unassigned |= _outside(only, entries)
        for _, name in members:
            if refusal := loader.path_refusal(_top(name)):
                unassigned[f"{only}/{name}"] = refusal
        entries = inside
    return entries


def _top(name: str) -> str:
    return "".join(name.partition("/")[:2])


def _grouped(archive: str, members: list[tuple[int, str]]) -> dict[str, Entry]:
    groups: dict[str, list[tuple[int, str]]] = {}
    for index, name in members:
        top, _, inner = name.partition("/")
        if top and not platforms.is_ignored(top) and not loader.path_refusal(_top(name)):
            group = groups.setdefault(top, [])
            if not name.endswith("/"):
                group.append((index, inner))
    return {top: Entry(archive, group) for top, group in groups.items()}


def _only_folder(entries: dict[str, Entry]) -> str:
    """Return the one folder that holds all the work, or "". A platform's folders do not count."""
    holders = [name for name, entry in entries.items() if entry.is_folder or kinds.holds_work(name)]
    is_alone = len(holders) == 1 and entries[holders[0]].is_folder
    return holders[0] if is_alone and not _is_download(entries) else ""


def _is_download(entries: dict[str, Entry]) -> bool:
    folders = {name: entry.is_folder for name, entry in entries.items()}
    return platforms.recognise(folders, lambda _: "")[0] != "plain"


def _wraps_class(name: str, inside: dict[str, Entry], *, zipped: bool) -> bool:
    """Whether a lone folder holds the whole class, and is not the folder of its only student."""
    if _CLASS_FOLDER.fullmatch(name) or _is_download(inside):
        return True
    loose = [inner for inner in inside if kinds.holds_work(inner)]
    folders = [inner for inner, entry in inside.items() if entry.is_folder]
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
