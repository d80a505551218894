"""Guards the folder that `--out` names: only what Lemmata wrote there is replaced or removed."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from lemmata.checker.course.sheets import NAME as SHEET
from lemmata.checker.errors import CannotRun
from lemmata.checker.runs import journal
from lemmata.checker.storage import drafting, write_atomically
from lemmata.reports.exports import FOLDER_EXPORTS
from lemmata.reports.summary.page_names import FOLDER, INSTRUCTOR_FOLDER

MANIFEST, LOCK, KEPT, CASES = ".lemmata", ".lemmata.lock", "kept", "cases"
FILES = ("index.html", *FOLDER_EXPORTS, "results.json")
FOLDERS = (CASES, FOLDER, journal.FOLDER, KEPT)


class Manifest(msgspec.Struct):
    """The files that Lemmata wrote at the top of the folder. Pages have a stamp instead."""

    format: int = 1
    files: dict[str, list[str]] = {}  # the digest of what we wrote, and of what we are writing


def reserve(out: Path, *more: str) -> None:
    """Creates the folder. Raises CannotRun if our files, or `more`, would overwrite someone's."""
    ours = [*_manifest(out).files, *FOLDERS] if (out / MANIFEST).exists() else []
    for name in (*FILES, *FOLDERS, *more):
        if name not in ours and os.path.lexists(out / name):
            raise not_ours(out, name)
    out.mkdir(parents=True, exist_ok=True)
    (out / MANIFEST).touch()


def create_private_folders(out: Path) -> None:
    """Creates the folders of the cases and the journal, which are as private as the seed."""
    for folder in (CASES, journal.FOLDER):
        (out / folder).mkdir(0o700, exist_ok=True)
        make_private(out, folder)


def make_private(out: Path, *names: str) -> None:
    """Lets only the owner read those of these files and folders that exist."""
    for name in names:
        with suppress(FileNotFoundError, PermissionError):  # some shared drives have no modes
            if (out / name).stat().st_mode & 0o077:
                for path in [*(out / name).glob("*"), out / name]:
                    path.chmod(path.stat().st_mode & 0o700)


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Keeps other runs out of the folder, and clears away the drafts of an interrupted one.

    The lock is SQLite's, which works on every system and ends with its process.
    """
    with ExitStack() as held:
        try:
            lock = held.enter_context(closing(sqlite3.connect(out / LOCK, timeout=1)))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise CannotRun(f"Cannot write to {out}: {error}.") from None
            raise CannotRun(f"Another run is writing to {out}. Let it finish first.") from None
        names = [f".{name}" for name in (MANIFEST, *_manifest(out).files)]
        names += [f"{folder}/.*" for folder in (*FOLDERS, INSTRUCTOR_FOLDER)]
        for draft in [draft for name in names for draft in out.glob(f"{name}.[0-9]*.part")]:
            draft.unlink(missing_ok=True)
        yield


@contextmanager
def writing(out: Path, name: str, *, private: bool = False) -> Iterator[BinaryIO]:
    """Opens a file at the top of the folder. If a person has edited it, a copy goes to `kept/`.

    A file that Lemmata did not write is refused, but a marking sheet counts as an edited one.
    """
    manifest, path = _manifest(out), out / name
    if name not in manifest.files:
        if os.path.lexists(path) and name != SHEET:
            raise not_ours(out, name)
        manifest.files[name] = []
        _save(out, manifest)
    with drafting(path, durable=True, private=private) as draft:
        with draft.open("wb") as file:
            yield file
        new, old, known = _digest_of(draft), _digest_of(path), manifest.files[name]
        if old and old not in (new, *known):
            keep_copy(out, path)
        if known[-1:] != [new]:  # both count as ours, in case the run ends before the rename
            manifest.files[name] = [old, new] if old in known else [new]
            _save(out, manifest)


def put(out: Path, name: str, content: bytes, *, private: bool = False) -> None:
    with writing(out, name, private=private) as file:
        file.write(content)


def remove(out: Path, name: str) -> None:
    """Removes a file that is out of date, if it is just as we wrote it."""
    if (known := _manifest(out).files.get(name)) and _digest_of(out / name) in known:
        (out / name).unlink()


def keep_copy(out: Path, file: Path) -> None:
    copy = out / KEPT / f"{file.stem}-{_digest_of(file)[:8]}{file.suffix}"
    write_atomically(copy, file.read_bytes(), durable=True, private=True)


def _digest_of(path: Path) -> str:
    with suppress(FileNotFoundError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _manifest(out: Path) -> Manifest:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode((out / MANIFEST).read_bytes(), type=Manifest)
    return Manifest()


def _save(out: Path, manifest: Manifest) -> None:
    write_atomically(out / MANIFEST, msgspec.json.encode(manifest), durable=True)


def not_ours(out: Path, name: str) -> CannotRun:
    return CannotRun(
        f"{out} already holds {name}, which Lemmata did not write. "
        "Move it, or choose another folder for --out."
    )
