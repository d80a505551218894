"""Everything that markers have ever entered. A sheet can add to it, but never take away."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from lemmata.checker.course.policy import DAYS_LATE, HumanMark
from lemmata.checker.course.tables import number
from lemmata.checker.errors import CannotRun
from lemmata.checker.grading import journal
from lemmata.checker.storage import write_atomically
from lemmata.reports.text import marks

FORMAT = 1
FILE = f"{journal.FOLDER}/marks.json"
ROUNDING = 0.005  # 0.33 of a third is full marks


class Key(NamedTuple):
    student: str
    exercise: str
    part: str = ""


class Revision(Struct, frozen=True, omit_defaults=True):
    mark: str = ""  # as typed, so that nothing is lost if it is no number
    comment: str = ""
    out_of: float = 0
    work: str = ""  # what the marker was looking at
    sheet: str = ""  # the name of the file that it came from
    dispute: str = ""


class _History(Struct):
    key: Key
    revisions: list[Revision]


class _Stored(Struct):
    format: int
    marks: list[_History]


def score_of(key: Key, revision: Revision) -> float | None:
    """None if the mark is blank, no number, or more than it is out of."""
    score = number(revision.mark)
    if score is None or key.exercise == DAYS_LATE:
        return score
    if abs(score - revision.out_of) < ROUNDING:
        return revision.out_of
    return score if score < revision.out_of else None


def as_number(mark: str, out_of: float) -> str:
    """A share becomes a number, since a spreadsheet would reopen 1/2 as a date.

    >>> as_number("3/4", 2), as_number("50 %", 3), as_number("1,5", 2), as_number("1/0", 2)
    ('1.5', '1.5', '1,5', '1/0')
    """
    above, _, below = mark.replace("%", "/100").partition("/")
    top, bottom = number(above), number(below)
    return marks(out_of * top / bottom, 4) if top is not None and bottom and out_of else mark


def _same_mark(one: str, other: str) -> bool:
    if day := re.fullmatch(r"0?(\d\d?)[-. ]+[^\W\d]{3,4}\.?", one):  # 1.5 opened as 1 May
        return one == other or bool(re.fullmatch(rf"{day[1]}\.(0?[1-9]|1[0-2])", other))
    return one == other or (number(one) is not None and number(one) == number(other))


class Ledger:
    def __init__(self, out: Path) -> None:
        self._file = out / FILE
        self.histories: dict[Key, list[Revision]] = {}
        self._marked_now: set[Key] = set()
        if not self._file.exists():
            return
        try:
            stored = msgspec.json.decode(self._file.read_bytes(), type=_Stored)
        except msgspec.DecodeError as error:
            raise CannotRun(
                f"{self._file}, which holds markers' work, is damaged ({error}). Restore it, or "
                "move it away to start again from what the marking sheet holds."
            ) from None
        if stored.format > FORMAT:
            raise CannotRun(f"{self._file} was written by a later Lemmata. Upgrade to read it.")
        self.histories = {history.key: history.revisions for history in stored.marks}

    def save(self) -> None:
        if self.histories:
            stored = _Stored(FORMAT, [_History(*pair) for pair in self.histories.items()])
            write_atomically(self._file, msgspec.json.encode(stored), durable=True)

    def latest(self, key: Key) -> Revision:
        return self.histories[key][-1] if key in self.histories else Revision()

    def enter(self, key: Key, row: Revision, issued: int) -> str:
        """Take what was changed in a row since it was issued with revision number `issued`.

        An old copy of a sheet thus undoes nothing. Returns what the instructor should know.
        """
        history = self.histories.get(key, [])
        issued = issued if issued <= len(history) else 0  # a sheet from another folder
        base, *later = [Revision(), *history][issued:]
        now = new = self.latest(key)
        by_others = now.sheet != row.sheet or key in self._marked_now
        news = ""
        if row.comment not in [each.comment for each in (base, *later)]:
            both = by_others and now.comment != base.comment
            comment = f"{now.comment}\n{row.comment}".strip() if both else row.comment
            if both:  # so that this row is known when it is read again
                history = [*history, replace(now, comment=row.comment, sheet=row.sheet)]
            new = replace(new, comment=comment)
        if not any(_same_mark(row.mark, each.mark) for each in (base, *later)):
            new = replace(row, comment=new.comment)
            if not _same_mark(now.mark, base.mark):
                news = f"{row.mark or 'A blank'} replaces {now.mark}, from another copy."
                if by_others:
                    history = [*history, new]
                    dispute = f"{now.sheet} gave {now.mark}, but {row.sheet} gave {row.mark}."
                    new, news = replace(new, mark="?", dispute=dispute), ""
            self._marked_now.add(key)
        elif not by_others and not any(_same_mark(row.mark, each.mark) for each in (base, now)):
            news = f"{row.mark} comes from an older copy of the sheet, so {now.mark} stands."
        if new != now:
            self.histories[key] = [*history, new if new.sheet else replace(new, sheet=row.sheet)]
        return news

    def confirm(self, key: Key, work: str) -> None:
        """The mark stands for this work too."""
        if (now := self.latest(key)).mark and now.work != work:
            self.histories[key].append(replace(now, work=work))

    def decisions(self) -> Iterator[HumanMark]:
        for key in self.histories:
            now = self.latest(key)
            score = score_of(key, now)
            unclear = score is None and bool(now.mark)
            yield HumanMark(*key, score, now.out_of, now.comment, unclear)
