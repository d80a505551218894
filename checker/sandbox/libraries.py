"""Which files student code may read: Python and its libraries, but never ours.

Paths are strings here: there are hundreds at every start, and `pathlib` is slow.
"""

import ctypes
import os
import re
from collections.abc import Iterable, Iterator, Sequence

SHARED_LIBRARY = re.compile(r"\.so(\.\d[\w.]*)?$")
RTLD_DI_SERINFO, RTLD_DI_SERINFOSIZE = 4, 5


def library_entries(python_path: Sequence[str]) -> Iterator[str]:
    for folder in python_path:
        for name in os.listdir(folder):
            # Another site-packages may lie inside the standard library, with a copy of us in it.
            if not name.lower().startswith(("lemmata", "site-packages", "dist-packages")):
                yield f"{folder}/{name}"


def linked_packages(entries: Sequence[str]) -> Iterator[str]:
    """Where packages really lie, if they were installed as folders of links to each file.

    Homebrew, Spack and `uv --link-mode symlink` do that. Landlock judges a file by its real path.
    """
    if not any(os.path.islink(f"{entry}/__init__.py") for entry in entries):
        return
    for entry in entries:
        files = (f"{folder}/{name}" for folder, _, names in os.walk(entry) for name in names)
        if link := next(filter(os.path.islink, files), None):
            real, within = os.path.realpath(link), link.removeprefix(entry)
            if real.endswith(f"/{os.path.basename(entry)}{within}"):
                yield real.removesuffix(within)


class _SearchedFolder(ctypes.Structure):
    _fields_ = [("name", ctypes.c_char_p), ("flags", ctypes.c_uint)]


class _SearchPath(ctypes.Structure):
    _fields_ = [("size", ctypes.c_size_t), ("count", ctypes.c_uint), ("first", _SearchedFolder)]


def loader_folders() -> list[str]:
    """Where Linux's loader looks for this Python's shared libraries, such as SQLite and OpenSSL.

    Homebrew's Python and a cluster's keep those outside both the system's folders and their own.
    """
    program, sizes = ctypes.CDLL(None), _SearchPath()
    handle = ctypes.c_void_p(program._handle)
    if program.dlinfo(handle, RTLD_DI_SERINFOSIZE, ctypes.byref(sizes)):
        return []  # only glibc answers
    answer = ctypes.create_string_buffer(bytes(sizes), sizes.size + ctypes.sizeof(sizes))
    program.dlinfo(handle, RTLD_DI_SERINFO, answer)
    folders = (_SearchedFolder * sizes.count).from_buffer(answer, _SearchPath.first.offset)
    return [os.fsdecode(folder.name) for folder in folders]


def without_private(paths: Iterable[str], private: Sequence[str]) -> Iterator[str]:
    """The paths that exist. A folder with something private gives way to its other entries."""
    real = list(map(os.path.realpath, private))
    secrets = {*map(_identity, real), None}
    holders = set(map(_identity, {folder for path in real for folder in _parents(path)})) - {None}

    def sifted(path: str) -> Iterator[str]:
        identity = _identity(path)
        if identity in holders:
            for entry in list(os.scandir(path)):
                if not entry.is_symlink():
                    yield from sifted(entry.path)
        elif identity not in secrets:
            yield path

    for path in paths:
        yield from sifted(path)


def _parents(path: str) -> Iterator[str]:
    while path != (path := os.path.dirname(path)):
        yield path


def _identity(path: str) -> tuple[int, int] | None:
    """The same by whichever link a file is reached, and None if there is no such file."""
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_dev, found.st_ino
