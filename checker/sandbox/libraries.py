"""Which files student code may read: Python and its libraries, but never ours."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path


def library_entries(python_path: Sequence[str]) -> Iterator[Path]:
    for folder in map(Path, python_path):
        for entry in folder.iterdir():
            # Another site-packages may lie inside the standard library, with a copy of us in it.
            if not entry.name.lower().startswith(("lemmata", "site-packages", "dist-packages")):
                yield entry


def without_private(paths: Iterable[Path], private: Sequence[str]) -> Iterator[Path]:
    """The paths that exist. A folder with something private gives way to its other entries."""
    real = [Path(path).resolve() for path in private]
    secrets = {*map(_identity, real), None}
    holders = set(map(_identity, {folder for secret in real for folder in secret.parents})) - {None}

    def sifted(path: Path) -> Iterator[Path]:
        identity = _identity(path)
        if identity in holders:
            for entry in path.iterdir():
                if not entry.is_symlink():
                    yield from sifted(entry)
        elif identity not in secrets:
            yield path

    for path in paths:
        yield from sifted(path)


def _identity(path: Path) -> tuple[int, int] | None:
    """The same by whichever link a file is reached, and None if there is no such file."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino
