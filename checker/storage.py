"""Writing files so that an interruption leaves the old one or the new one, never half of either."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def write_atomically(path: Path, content: bytes | str) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def cache_folder() -> Path:
    """Holds only what is public and can be made again."""
    return user_cache_path("lemmata")
