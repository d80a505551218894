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
    secrets = {Path(path).resolve() for path in private}
    holders = {folder for secret in secrets for folder in secret.parents}

    def sifted(path: Path) -> Iterator[Path]:
        real = path.resolve()
        if real in holders:
            for entry in path.iterdir():
                if not entry.is_symlink():
                    yield from sifted(entry)
        elif real not in secrets and real.exists():
            yield path

    for path in paths:
        yield from sifted(path)
