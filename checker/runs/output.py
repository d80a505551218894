"""The folder that `--out` names. Only what Lemmata wrote there is ever replaced or removed."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from lemmata.checker.errors import CannotRun
from lemmata.checker.grading import digests
from lemmata.checker.runs import journal
from lemmata.checker.storage import drafting, write_atomically
from lemmata.checker.workers import pool
from lemmata.reports.exports import FOLDER_EXPORTS
from lemmata.reports.html.class_page import class_page
from lemmata.reports.record import Results, StudentResult
from lemmata.reports.summary.page_names import FOLDER, INSTRUCTOR_FOLDER, page_name

MARKER, LOCK, KEPT = ".lemmata", ".lemmata.lock", "kept"
FILES = ("index.html", *FOLDER_EXPORTS, "results.json")
CASES = "cases"
FOLDERS = (CASES, FOLDER, journal.FOLDER, KEPT)
PAGES_PER_WORKER = 25
STAMP_BYTES = 300

Whole = Callable[[StudentResult], StudentResult]  # gives a student's figures their panels back

_encode = msgspec.json.Encoder(enc_hook=lambda array: array.tolist()).encode


class Manifest(msgspec.Struct):
    """Pages are not listed: each ends in a stamp of its own."""

    format: int = 1
    files: dict[str, list[str]] = {}  # the digest of what we wrote, and of what we are writing


def claim(out: Path, *more: str) -> None:
    """Make the folder ours, unless that would overwrite someone else's files."""
    ours = [*_manifest(out).files, *FOLDERS] if (out / MARKER).exists() else []
    for name in (*FILES, *FOLDERS, *more):
        if name not in ours and os.path.lexists(out / name):
            raise _not_ours(out, name)
    out.mkdir(parents=True, exist_ok=True)
    (out / MARKER).touch()


def make_private(out: Path) -> None:
    """The cases, and the journal that quotes them, are for the owner alone, as the seed is."""
    for folder in (out / CASES, out / journal.FOLDER):
        folder.mkdir(0o700, exist_ok=True)
        with suppress(PermissionError):  # some shared drives have no modes to set
            if folder.stat().st_mode & 0o077:  # as an earlier Lemmata left it
                for path in [*folder.iterdir(), folder]:
                    path.chmod(path.stat().st_mode & 0o700)


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """SQLite's lock works on every system, and ends with its process however that ends."""
    with ExitStack() as held:
        try:
            lock = held.enter_context(closing(sqlite3.connect(out / LOCK, timeout=1)))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise CannotRun(f"Cannot write to {out}: {error}.") from None
            raise CannotRun(f"Another run is writing to {out}. Let it finish first.") from None
        names = [f".{name}" for name in (MARKER, *_manifest(out).files)]
        names += [f"{folder}/.*" for folder in (*FOLDERS, INSTRUCTOR_FOLDER)]
        for draft in [draft for name in names for draft in out.glob(f"{name}.[0-9]*.part")]:
            draft.unlink(missing_ok=True)
        yield


@contextmanager
def writing(out: Path, name: str, *, adopt: bool = False) -> Iterator[BinaryIO]:
    """One file at the top of the folder. If a person has edited it, their version is kept."""
    manifest, path = _manifest(out), out / name
    if name not in manifest.files:
        if os.path.lexists(path) and not adopt:
            raise _not_ours(out, name)
        manifest.files[name] = []
        _save(out, manifest)
    with drafting(path, durable=True) as draft:
        with draft.open("wb") as file:
            yield file
        new, old = _digest_of(draft), _digest_of(path)
        if old and old not in (new, *manifest.files[name]):
            _keep_copy(out, path)
        if manifest.files[name][-1:] != [new]:
            manifest.files[name] = [*{old} & {*manifest.files[name]}, new]
            _save(out, manifest)


def put(out: Path, name: str, content: bytes, *, adopt: bool = False) -> None:
    with writing(out, name, adopt=adopt) as file:
        file.write(content)


def remove(out: Path, name: str) -> None:
    """Remove a file that is out of date, if it is just as we wrote it."""
    if (known := _manifest(out).files.get(name)) and _digest_of(out / name) in known:
        (out / name).unlink()


def write(out: Path, results: Results, *, alone: bool = False) -> None:
    """Everything, for results that are whole. With `alone`, the front page is the student's own."""
    from lemmata.reports.html.student_page import student_page

    if (out / journal.FOLDER).exists():
        raise CannotRun(f"{out} holds the marks of a class. Choose another folder for --out.")
    with locked(out):
        write_pages(out, results, lambda student: student, 1)
        write_summaries(
            out, results, front=student_page(results, results.students[0]) if alone else ""
        )


def write_summaries(
    out: Path, results: Results, whole: Whole = lambda student: student, front: str = ""
) -> None:
    put(out, "index.html", (front or class_page(results)).encode())
    for name, export in FOLDER_EXPORTS.items():
        put(out, name, export(results))
    before, key, after = _encode(replace(results, students=[])).partition(b'"students":[')
    with writing(out, "results.json") as file:  # a student at a time: figures fill the memory
        file.write(before + key)
        for index, student in enumerate(results.students):
            file.write(b"," * bool(index) + _encode(whole(student)))
        file.write(after)


def write_instructors_pages(out: Path, results: Results, whole: Whole, workers: int) -> None:
    """The pages in full, for as long as the students' own leave something out."""
    in_full = replace(results, withheld=None, students=results.students if results.withheld else [])
    write_pages(out, in_full, whole, workers, INSTRUCTOR_FOLDER)
    with suppress(OSError):
        (out / INSTRUCTOR_FOLDER).rmdir()  # only if it is empty


def write_pages(
    out: Path, results: Results, shown: Whole, workers: int, folder: str = FOLDER
) -> dict[str, str]:
    """Write the pages that would differ, and remove those of anyone else. Gives each one's key.

    `shown` gives what a page is to show of a student's result.
    """
    header = results.title, results.versions, results.sandbox, results.exercises, results.dropped
    common = digests.digest(
        _encode([header, results.withheld]), digests.of_source("reports"), digests.of_checker()
    )
    keys = {student.id: digests.digest(common, _encode(student)) for student in results.students}
    present = {f"{folder}/{file.name}": _stamp(file) for file in (out / folder).glob("*.html")}
    changed = []
    for student in results.students:
        stamp = present.pop(page_name(student.id, folder), [""])
        if not stamp:
            raise _not_ours(out, page_name(student.id, folder))
        if stamp[0] != keys[student.id]:
            changed.append(student)
    for name in (name for name, stamp in present.items() if stamp):
        _keep_if_edited(out, out / name)
        (out / name).unlink()
    if changed:
        from lemmata.reports.html.student_page import student_page

        def write_page(student: StudentResult) -> None:
            path = out / page_name(student.id, folder)
            page = student_page(results, shown(student)).encode()
            stamp = f"\n<!-- Lemmata {path.name} {keys[student.id]} {digests.digest(page)} -->\n"
            _keep_if_edited(out, path)
            write_atomically(path, page + stamp.encode())

        pool.spread(write_page, changed, workers, PAGES_PER_WORKER)
    return keys


def _stamp(page: Path) -> list[str]:
    """A page's key and the digest of its text, if we wrote it under this name."""
    with suppress(IsADirectoryError), page.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - STAMP_BYTES))
        _, found, rest = file.read().decode("latin-1").rpartition(f"<!-- Lemmata {page.name} ")
        return rest.split()[:2] if found else []
    return []


def _keep_if_edited(out: Path, page: Path) -> None:
    with suppress(FileNotFoundError):
        text = page.read_bytes().rpartition(b"\n<!-- Lemmata ")[0]
        if digests.digest(text) not in _stamp(page):
            _keep_copy(out, page)


def _keep_copy(out: Path, file: Path) -> None:
    copy = out / KEPT / f"{file.stem}-{_digest_of(file)[:8]}{file.suffix}"
    with drafting(copy, durable=True) as draft:
        shutil.copy2(file, draft)


def _digest_of(path: Path) -> str:
    with suppress(FileNotFoundError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _manifest(out: Path) -> Manifest:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode((out / MARKER).read_bytes(), type=Manifest)
    return Manifest()


def _save(out: Path, manifest: Manifest) -> None:
    write_atomically(out / MARKER, _encode(manifest), durable=True)


def _not_ours(out: Path, name: str) -> CannotRun:
    return CannotRun(
        f"{out} already holds {name}, which Lemmata did not write. "
        "Move it, or choose another folder for --out."
    )
