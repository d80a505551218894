"""Makes one submission of a student's several attempts, as Blackboard keeps them.

A later file replaces an earlier one that it redoes. An earlier file that nothing redoes still
counts, since students often add only what they forgot.
"""

import posixpath
import re
from enum import Enum
from typing import NamedTuple

from msgspec import structs

from lemmata.checker.submissions import kinds
from lemmata.checker.submissions.model import Submission
from lemmata.checker.submissions.reading.reader import read
from lemmata.checker.submissions.slicing.parsed_file import ParsedFile
from lemmata.reports.record import FileRecord


class _Replaced(Enum):
    """How far a later attempt redoes a file that it replaces. The value is shown to people."""

    WHOLLY = "a later attempt replaces it"
    PARTLY = "a later attempt replaces it, but leaves out some of what it held"


class Combined(NamedTuple):
    """The submission that several attempts add up to, and when its work was handed in."""

    submission: Submission  # its time is the last of `work_times`, if there are any
    work_times: list[str]  # of the attempts that gave the code and answers that count, in order


class _File(NamedTuple):
    name: str
    raw: bytes
    time: str  # of the first attempt that held it
    answered: frozenset[str]  # the functions that it defines and the parts that it answers

    @property
    def is_work(self) -> bool:
        return bool(self.answered) or kinds.holds_work(self.name)


def combine(attempts: list[Submission]) -> Combined:
    """Combine attempts into one submission. They must be in order of their `submitted_at`."""
    if len(attempts) == 1:
        return Combined(attempts[0], [attempts[0].submitted_at])
    counted: list[_File] = []
    unread: list[FileRecord] = []
    damaged: list[str] = []
    for attempt in attempts:
        first_seen = {file.raw: file.time for file in counted if file.raw.strip()}
        new = [
            _File(name, raw, first_seen.get(raw, attempt.submitted_at), _answered(name, raw))
            for name, raw in attempt.files.items()
        ]
        tops = {_original(name.partition("/")[0]) for name in attempt.files}
        damaged = [name for name in damaged if _original(name) not in tops]
        kept = []
        for file in counted:
            replaced = _how_replaced(file, new)
            when = file.time.replace("T", " ")
            if replaced is None:  # it moves into a folder if a later file has its name
                is_taken = file.name in attempt.files
                kept.append(file._replace(name=f"{when}/{file.name}") if is_taken else file)
            elif file.raw not in first_seen or all(file.raw != later.raw for later in new):
                label = f"{file.name} ({when})"
                unread.append(FileRecord(label, unread=replaced.value))
                if replaced is _Replaced.PARTLY:
                    damaged.append(label)
        counted = kept + new
        unread += attempt.unread
        damaged += attempt.damaged
    times = sorted({file.time for file in counted if file.is_work})
    last = times or sorted(file.time for file in counted) or [attempts[-1].submitted_at]
    files = dict(sorted((file.name, file.raw) for file in counted))
    name = next(filter(None, (attempt.name for attempt in attempts)), "")
    whole = structs.replace(
        attempts[-1], name=name, files=files, unread=unread, damaged=damaged, submitted_at=last[-1]
    )
    return Combined(whole, times)


def _answered(name: str, raw: bytes) -> frozenset[str]:
    work = read(Submission("", {name: raw}))
    found = {f"[{exercise}] {part}" for exercise, parts in work.answers.items() for part in parts}
    for path, cells in work.programs.items():
        parsed = ParsedFile(path, cells)
        found |= parsed.callables - parsed.stubs
        found |= {name for _, problem in parsed.problems for name in problem.defines}
    return frozenset(found)


def _original(path: str) -> str:
    return kinds.original_name(posixpath.basename(path)).casefold()


def _how_replaced(earlier: _File, later: list[_File]) -> _Replaced | None:
    """Return how the later files replace an earlier one, or None if it still counts."""
    same_name = [file for file in later if _original(file.name) == _original(earlier.name)]
    if not earlier.raw.strip() and earlier.is_work and not earlier.name.endswith("__init__.py"):
        return _Replaced.WHOLLY if any(file.is_work for file in later) else None
    if not earlier.answered:
        return _Replaced.WHOLLY if same_name else None
    if earlier.answered <= frozenset().union(*(file.answered for file in later)):
        return _Replaced.WHOLLY if same_name or not _is_imported(earlier, later) else None
    overlaps = any(earlier.answered & file.answered for file in same_name)
    return _Replaced.PARTLY if overlaps else None


def _is_imported(module: _File, files: list[_File]) -> bool:
    stem = re.escape(kinds.stem_of(posixpath.basename(module.name)))
    statement = re.compile(rf"\b(?:from|import|run) [\w., ]{{0,200}}\b{stem}\b".encode())
    return any(statement.search(file.raw) for file in files if file.is_work)
