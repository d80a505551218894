"""Loads one student's own work from their computer, as `lemmata check` does."""

import os
import re
from pathlib import Path

from lemmata.checker.submissions import kinds
from lemmata.checker.submissions.collecting import loader
from lemmata.checker.submissions.model import Submission

_ASKED = re.compile(rb"\b(?:from|import|run) +\.?(\w+(?: *, *\w+)*)|['\"]([\w./-]+\.\w+)\\?['\"]")


def collect_one(path: str | Path) -> Submission:
    """Load a folder, an archive, or one file with the modules and data that it names."""
    path = Path(path).resolve()
    if not path.exists():
        raise ValueError(f"{path} does not exist.")
    loaded = loader.Loader()
    if path.is_dir():
        files = [f for f in loader.on_disk(str(path), "", follow_links=True) if not f.ignored]
        if any(kinds.kind_of(file.name) in kinds.WORK for file in files):
            # An archive beside the work is a backup of it, or data.
            files = [file for file in files if kinds.kind_of(file.name) != "archive"]
        loaded.add(files)
    else:
        loaded.add(loader.on_disk(str(path), loader.normalise_path(path.name).lstrip(".")))
        if kinds.kind_of(path.name) in ("script", "notebook"):
            _add_neighbours(loaded, path.parent)
    return loaded.submission(loader.normalise_path(path.name if path.is_dir() else path.stem))


def _add_neighbours(loaded: loader.Loader, folder: Path) -> None:
    """Add the modules that the loaded file imports and the data that it names, from `folder`."""
    seen = set(loaded.files)
    pending = list(seen)
    for name in pending:
        for modules, data in _ASKED.findall(loaded.files.get(name, b"")):
            words = re.findall(r"\w+", modules.decode())
            wanted = [*words, *(f"{word}.py" for word in words), data.decode()]
            for other in wanted:
                is_data = kinds.kind_of(other) == "other" and ".." not in other
                usable = other[:1] not in "/." and (is_data or other[:-3] in words)
                if usable and other not in seen and os.path.exists(folder / other):
                    before = set(loaded.files)
                    loaded.add(loader.on_disk(str(folder / other), other, follow_links=True))
                    pending += (n for n in loaded.files.keys() - before if n.endswith(".py"))
                seen.add(other)
