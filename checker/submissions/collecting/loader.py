"""Reads the files in a folder or an archive, within limits. Nothing is extracted to disk."""

import io
import os
import posixpath
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from typing import IO, NamedTuple

from lemmata.checker.submissions import kinds
from lemmata.checker.submissions.model import Submission
from lemmata.reports.record import FileRecord

_DAMAGED_ARCHIVE = (EOFError, zlib.error, zipfile.BadZipFile, tarfile.TarError)
UNREADABLE = (OSError, ValueError, RuntimeError, *_DAMAGED_ARCHIVE)
_LINK = "it is a link, and links are not followed"


class File(NamedTuple):
    """A file that has not been read yet, or the reason why it will not be."""

    name: str
    size: int = 0
    open: Callable[[], IO[bytes] | None] = io.BytesIO
    refusal: str = ""
    ignored: bool = False  # also set for a virtual environment, whatever its name


def normalise_path(name: str) -> str:
    """Spell a path in one way, whichever system wrote it. The result is always valid Unicode."""
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return re.sub(r"^(?:\./)+|(?<=/)(?:\.?/)+", "", name.replace("\\", "/"))


def on_disk(path: str, name: str, *, follow_links: bool = False) -> Iterator[File]:
    """List a file or a folder's files, shallowest first. Ignored folders are not entered."""
    pending = [(path, name)]
    for path, name in pending:
        if kinds.is_ignored(name):
            yield File(name, ignored=True)
            continue
        try:
            status = os.lstat(path)
            if follow_links and os.path.isfile(path):
                status = os.stat(path)
            if stat.S_ISREG(status.st_mode):
                yield File(name, status.st_size, partial(_open, path))
            elif not stat.S_ISDIR(status.st_mode):
                is_link = stat.S_ISLNK(status.st_mode)
                yield File(name or ".", refusal=_LINK if is_link else "it is not an ordinary file")
            elif len(pending) <= kinds.MAX_LISTED:
                inside = sorted(os.listdir(path))
                if not name or {"pyvenv.cfg", "conda-meta"}.isdisjoint(inside):
                    for child in inside:
                        inner = posixpath.join(name, normalise_path(child))
                        pending.append((os.path.join(path, child), inner))
                else:
                    yield File(name, ignored=True)
            else:
                yield File(name, refusal=f"the folder holds over {kinds.MAX_LISTED:,} files")
        except OSError as error:
            yield File(name or ".", refusal=f"it could not be opened: {error.strerror}")


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")


def open_zip(path: str) -> zipfile.ZipFile:
    """Open the class's zip. It is kept open, so that each process reads its directory once."""
    status = os.stat(path)
    return _open_zip(path, os.getpid(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1)
def _open_zip(path: str, *_identity: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def zip_name(info: zipfile.ZipInfo) -> str:
    """Return the normalised path of a zip's member."""
    name = info.filename
    if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return normalise_path(name)


def in_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> File:
    """Describe a zip's member as a file called `name`, with any reason to refuse it."""
    refusal = path_refusal(zip_name(info))
    if stat.S_ISLNK(info.external_attr >> 16):
        refusal = _LINK
    elif info.flag_bits & 1:
        refusal = "it is protected by a password"
    elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        refusal = "it is compressed by an unusual method; make an ordinary zip"
    return File(name, info.file_size, partial(archive.open, info), refusal)


def path_refusal(name: str) -> str:
    """Return the reason to refuse a path within an archive, or "" if it is safe."""
    escapes = ".." in name.split("/") or re.match(r"/|[A-Za-z]:/", name)
    return "its path leads out of its folder" if escapes else ""


def _in_archive(name: str, raw: bytes) -> Iterator[File]:
    if name.casefold().endswith((".rar", ".7z")):
        raise ValueError("only zip and tar archives are opened")
    if name.casefold().endswith(".zip"):
        if raw.count(b"PK\x01\x02") > kinds.MAX_LISTED:
            raise ValueError(f"it holds over {kinds.MAX_LISTED:,} files")
        archive = zipfile.ZipFile(io.BytesIO(raw))
        for info in archive.infolist():
            if not (inner := zip_name(info)).endswith("/"):
                yield in_zip(archive, info, f"{name}/{inner}")
        return
    if raw.startswith(b"\x1f\x8b"):
        unzipper = zlib.decompressobj(wbits=31)
        raw = unzipper.decompress(raw, kinds.MAX_BYTES["archive"])
        if unzipper.unconsumed_tail:
            raise ValueError(_too_large(kinds.MAX_BYTES["archive"]))
    tar = tarfile.TarFile(fileobj=io.BytesIO(raw))
    for member in islice(tar, kinds.MAX_LISTED):
        if not member.isdir():
            inner = normalise_path(member.name)
            refusal = path_refusal(inner) if member.isfile() else _LINK
            yield File(f"{name}/{inner}", member.size, partial(tar.extractfile, member), refusal)


def _too_large(limit: int) -> str:
    return f"it is larger than {limit // kinds.MB} MB"


class Loader:
    """Reads one student's files. Work is read before data, which could use up the limits."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.unread: list[FileRecord] = []
        self.damaged: list[str] = []
        self.ignored_paths: set[str] = set()  # ignored, but places where work could be
        self._bytes = self._data_bytes = self._count = 0

    def submission(
        self, id: str, name: str = "", submitted_at: str = "", late: bool = False
    ) -> Submission:
        files = dict(sorted(self.files.items()))
        return Submission(id, files, name, self.unread, submitted_at, late, self.damaged)

    def add(self, files: Iterable[File], depth: int = 0) -> None:
        """Read these files, and record the reason for each that is refused."""
        order = {"script": 0, "answers": 0, "notebook": 1, "archive": 2}
        wanted = []
        for file in files:
            if not (file.ignored or kinds.is_ignored(file.name)):
                wanted.append(file)
            elif place := kinds.ignored_root(file.name):
                self.ignored_paths.add(place)
        copies = kinds.checkpoints([file.name for file in wanted])
        wanted = [file for file in wanted if file.name not in copies]
        for file in sorted(wanted, key=lambda f: (order.get(kinds.kind_of(f.name), 3), f.size)):
            kind = kinds.kind_of(file.name)
            if refusal := file.refusal or self._over_limit(file, kind, depth):
                self._refuse(file, refusal)
                continue
            self._count += 1
            self._bytes += file.size
            if kind not in order:
                self._data_bytes += file.size
            try:
                with file.open() or io.BytesIO() as stream:
                    raw = stream.read(file.size)
                if kind == "archive":
                    self.add(list(_in_archive(file.name, raw)), depth + 1)
                else:
                    self._keep(file.name, raw)
            except UNREADABLE as error:
                cause = getattr(error, "strerror", "") or error
                self._refuse(file, f"it could not be read: {cause}")

    def _keep(self, name: str, raw: bytes) -> None:
        """Store a file. If an archive holds two of one name, the second goes into a new folder."""
        if self.files.get(name, raw) != raw:
            folder, base = posixpath.split(name)
            name = posixpath.join(folder, f"copy {self._count}", base)
        self.files[name] = raw

    def _over_limit(self, file: File, kind: kinds.Kind, depth: int) -> str:
        if file.size > kinds.MAX_BYTES[kind]:
            return _too_large(kinds.MAX_BYTES[kind])
        if kind == "archive" and depth >= kinds.MAX_NESTING:
            return f"it lies within {depth} other archives"
        if self._count >= kinds.MAX_FILES:
            return f"the submission holds over {kinds.MAX_FILES:,} files"
        if self._bytes + file.size > kinds.MAX_SUBMISSION_BYTES:
            return f"the submission is larger than {kinds.MAX_SUBMISSION_BYTES // kinds.MB} MB"
        if kind in ("other", "document") and self._data_bytes + file.size > kinds.MAX_DATA_BYTES:
            return f"the submission holds over {kinds.MAX_DATA_BYTES // kinds.MB} MB of data"
        return ""

    def _refuse(self, file: File, reason: str) -> None:
        # A refused name with no extension may be a whole folder.
        folder = bool(file.refusal) and not posixpath.splitext(file.name)[1]
        holds_work = folder or kinds.holds_work(file.name) or kinds.may_hold_answers(file.name)
        if holds_work:
            self.damaged.append(file.name)
        if len(self.unread) < 100 or (holds_work and len(self.unread) < 200):
            self.unread.append(FileRecord(file.name, unread=reason))
        elif not self.unread[-1].name.startswith("…"):
            self.unread.append(FileRecord("… and more files", unread=reason))
