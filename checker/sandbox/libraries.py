"""Which files student code may read: Python and its libraries, but never ours.

Paths are strings here: there are hundreds at every start, and `pathlib` is slow.
"""

import os
from collections.abc import Iterable, Iterator, Sequence


def library_entries(python_path: Sequence[str]) -> Iterator[str]:
    for folder in python_path:
        for name in os.listdir(folder):
            # Another site-packages may lie inside the standard library, with a copy of us in it.
            if not name.lower().startswith(("lemmata", "site-packages", "dist-packages")):
                yield f"{folder}/{name}"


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
