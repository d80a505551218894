"""Writing files so that an interruption leaves the old one or the new one, never half of either."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once it is whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    if not os.path.isdir(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield draft
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def write_atomically(
    path: Path, content: bytes | str, *, durable: bool = False, private: bool = False
) -> None:
    """`durable` outlasts a power cut too, but is slow: it is for what cannot be made again."""
    opener = partial(os.open, mode=0o600 if private else 0o666)
    with drafting(path) as draft, open(draft, "wb", opener=opener) as file:
        file.write(content.encode() if isinstance(content, str) else content)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def cache_folder() -> Path:
    """Holds only what is public and can be made again."""
    return user_cache_path("lemmata")
