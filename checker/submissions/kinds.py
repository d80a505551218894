"""Tells what kind a file is from its name, and sets the limits on how much is read."""

import re
from collections.abc import Collection
from typing import Literal

Kind = Literal["script", "notebook", "answers", "archive", "document", "other"]

MB = 1 << 20
MAX_BYTES: dict[Kind, int] = {
    "script": 2 * MB,
    "notebook": 100 * MB,  # nearly all of it outputs, which are skipped
    "answers": 1 * MB,
    "archive": 100 * MB,
    "document": 20 * MB,
    "other": 20 * MB,
}
MAX_SUBMISSION_BYTES = 200 * MB
MAX_DATA_BYTES = 50 * MB
MAX_CODE_CHARACTERS = 2 * MB  # of all scripts and cells together
MAX_FILES = 1000
MAX_LISTED = 50_000  # names looked at in one student's folder or archive
MAX_NESTING = 3  # archives within archives
WORK: tuple[Kind, ...] = ("script", "notebook", "answers")

# Browsers number a second copy. So does Canvas, which gives the eighth and later ones a UUID.
_COPY = r"(?: ?\(\d+\)|-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|-\d+){0,3}"
_KINDS: dict[Kind, re.Pattern[str]] = {
    "other": re.compile(r"^(?:desktop|tox|pytest|mypy|alembic)\.ini$"),
    "script": re.compile(rf"\.py[3w]?(?:{_COPY}\.txt)?$"),
    "notebook": re.compile(rf"\.ipynb(?:{_COPY}\.(?:txt|json))?$"),
    "answers": re.compile(rf"\.ini(?:{_COPY}\.txt)?$|^answers?{_COPY}(?:\.(?:cfg|conf|init))?$"),
    "archive": re.compile(r"\.(?:zip|tar|tgz|tar\.gz|rar|7z)$"),
    "document": re.compile(r"\.(?:pdf|docx?|odt|rtf|pages|html?)$"),
}
_NO_ANSWERS = re.compile(
    r"\.(?:[ct]sv|data?|h5|hdf5|joblib|json|mat|np[yz]|parquet|pickle|pkl|pth?|db|sqlite3?"
    r"|cfg|conf|ini|iml|lock|log|toml|xml|ya?ml)$"
    r"|^(?:requirements.*\.txt|licen[cs]e.*|makefile|dockerfile|pipfile)$"
)
_NEVER_WORK = re.compile(
    r"\._.*|\.DS_Store|\.git\w*|__MACOSX|Thumbs\.db|desktop\.ini|~\$.*|worksheet\.html", re.DOTALL
)
_IGNORED = re.compile(
    rf"{_NEVER_WORK.pattern}|\.(?!\.?$).*|__pycache__|venv|site-packages|node_modules"
    r"|.*(?:~|\.pyc|\.egg-info)",
    re.DOTALL,
)


def kind_of(path: str) -> Kind:
    """Return the kind of file that a name suggests."""
    name = path.rpartition("/")[2].casefold().strip()
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(name)), "other")


def holds_work(path: str) -> bool:
    """Whether the name is that of a script, a notebook, an answers file or an archive."""
    return kind_of(path) in (*WORK, "archive")


def may_hold_answers(path: str) -> bool:
    """Whether a person might find work in it: any file but data, settings and the like."""
    return not _NO_ANSWERS.search(path.rpartition("/")[2].casefold())


def stem_of(name: str) -> str:
    """Remove the extension: `s01.tar.gz` and `s01.ini.txt` give `s01`; `ann.lee.py`, `ann.lee`."""
    return re.sub(r"(?i)(?:\.(?:tar|py|ini|ipynb))?\.\w+$", "", name)


def without_copy_mark(stem: str) -> str:
    """Remove what platforms and browsers add to a second copy: `helpers-1`, `helpers (2)`."""
    return re.sub(rf"{_COPY}$", "", stem)


def original_name(name: str) -> str:
    """Return the name that a file had before it was renamed as a second copy.

    >>> original_name("data (1)-2.csv"), original_name("hw-1.tar.gz")
    ('data.csv', 'hw.tar.gz')
    """
    stem = stem_of(name)
    return without_copy_mark(stem) + name[len(stem) :]


def is_ignored(path: str) -> bool:
    """Whether a path is hidden, or was made by a system, an editor or a tool."""
    return any(map(_IGNORED.fullmatch, path.split("/")))


def ignored_root(path: str) -> str:
    """Return the file or folder that makes a path ignored, or "" if it could never hold work.

    >>> ignored_root("hw/venv/work.py"), ignored_root("hw/.DS_Store")
    ('hw/venv', '')
    """
    steps = path.split("/")
    last = next((i for i, step in enumerate(steps) if is_ignored(step)), len(steps) - 1)
    return "" if _NEVER_WORK.fullmatch(steps[last]) else "/".join(steps[: last + 1])


def checkpoints(paths: Collection[str]) -> set[str]:
    """Return the paths that are Jupyter's checkpoints of others among them.

    With no `week.py` beside it, `week-checkpoint.py` is an ordinary file.
    """
    work = {p: stem_of(p.rpartition("/")[2]) for p in paths if kind_of(p) in WORK}
    copies = {f"{without_copy_mark(stem)}-checkpoint" for stem in work.values()}
    copies |= {f"{stem}-checkpoint" for stem in work.values()}
    return {path for path, stem in work.items() if stem in copies}
