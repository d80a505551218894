"""Stores all that markers have entered. A later entry replaces a mark, but erases nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from lemmata.checker.course import published_marks
from lemmata.checker.course.policy import DAYS_LATE, HumanMark
from lemmata.checker.course.tables import number
from lemmata.checker.errors import CannotRun
from lemmata.checker.storage import write_atomically

FORMAT = 1
UNDECIDED = "?"  # in place of a mark that a person must enter again
ROUNDING = 0.005  # 0.33 of a third is full marks


class Key(NamedTuple):
    """What a mark is for. `exercise` may also be TOTAL or DAYS_LATE."""

    student: str
    exercise: str
    part: str = ""


class Revision(Struct, frozen=True, omit_defaults=True):
    """One state of a mark and its comment."""

    mark: str = ""  # as typed, so that nothing is lost if it is no number
    comment: str = ""
    out_of: float = 0
    work: str = ""  # what the marker was looking at
    sheet: str = ""  # the name of the file that it came from
    dispute: str = ""
    for_earlier_work: str = ""  # the mark that was given before the work was replaced


class CopiedRow(Struct, frozen=True):
    """A row of a marker's own copy as last read, by which their next change is recognised."""

    issued: int
    mark: str
    comment: str
    since: int = 0  # the revision from which its mark has counted; 0 if it does not count


class _History(Struct, omit_defaults=True):
    key: Key
    revisions: list[Revision]
    copies: dict[str, CopiedRow] = {}


class _Stored(Struct):
    format: int
    marks: list[_History]


def score_of(key: Key, revision: Revision) -> float | None:
    """Returns the mark as a number, or None if it is blank, no number, or too high."""
    score = number(revision.mark)
    if score is None or key.exercise == DAYS_LATE:
        return score
    if abs(score - revision.out_of) < ROUNDING:
        return revision.out_of
    return score if score < revision.out_of else None


def _same_mark(one: str, other: str) -> bool:
    if day := re.fullmatch(r"0?(\d\d?)[-. ]+[^\W\d]{3,4}\.?", one):  # 1.5 opened as 1 May
        return one == other or bool(re.fullmatch(rf"{day[1]}\.(0?[1-9]|1[0-2])", other))
    return one == other or (number(one) is not None and number(one) == number(other))


class DecisionStore:
    """Keeps each mark's history in one file, and reconciles the sheets of several markers."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self.histories: dict[Key, list[Revision]] = {}
        self.copies: dict[Key, dict[str, CopiedRow]] = defaultdict(dict)  # by Revision.sheet
        self._marked_now: set[tuple[Key, str]] = set()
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
        self.copies |= {history.key: history.copies for history in stored.marks}

    def save(self) -> None:
        if self.histories:
            kept = [_History(key, each, self.copies[key]) for key, each in self.histories.items()]
            write_atomically(self._file, msgspec.json.encode(_Stored(FORMAT, kept)), durable=True)

    def latest(self, key: Key) -> Revision:
        return self.histories[key][-1] if key in self.histories else Revision()

    def revisions(self, key: Key) -> int:
        return len(self.histories.get(key, []))

    def since(self, key: Key, issued: int) -> list[Revision]:
        """Returns the revision that a row was issued with, and every later one."""
        history = self.histories.get(key, [])
        is_ours = issued <= len(history)  # or else the sheet comes from another folder
        return [Revision(), *history][issued if is_ours else 0 :]

    def enter(self, key: Key, row: Revision, issued: int, *, is_copy: bool = False) -> str:
        """Records what a marker has changed in a row, and returns any note for the instructor.

        The row is compared with revision number `issued` or, in a marker's own copy, with the row
        as it was last read. So an old sheet that is put back undoes nothing.
        """
        known = self.since(key, issued)
        base, *later = known
        count = self.revisions(key)
        last = self.copies[key].get(row.sheet)
        last = last if last and last.issued == issued else None
        before: Sequence[Revision | CopiedRow] = [last] if last else known
        now, news, since = self.latest(key), "", last.since if last else 0
        by_others = self._is_anothers(key, row)
        # A new copy that differs from another marker's disagrees, whoever gave that mark before.
        is_second_opinion = is_copy and by_others and now.sheet in self.copies[key]
        stale = before[:1] if is_second_opinion else before
        if not any(_same_mark(row.mark, each.mark) for each in stale):
            news = self._enter_mark(key, row, count - len(later), before[0].mark)
            since = self.revisions(key) if row.mark else 0
            self._marked_now.add((key, row.sheet))
        elif not last and not _same_mark(row.mark, base.mark):
            if _same_mark(row.mark, now.mark) or (now.dispute and not now.for_earlier_work):
                since = count
            elif not by_others and not now.dispute:
                news = f"{row.mark} comes from an older copy of the sheet, so {now.mark} stands."
        if row.comment not in [each.comment for each in before]:
            self._enter_comment(key, row, before[0].comment, joins=is_copy or by_others)
        if is_copy:
            self.copies[key][row.sheet] = CopiedRow(issued, row.mark, row.comment, since)
        return news

    def _is_anothers(self, key: Key, row: Revision) -> bool:
        """Whether the latest mark comes from another sheet, or another row of this one."""
        return self.latest(key).sheet != row.sheet or (key, row.sheet) in self._marked_now

    def _enter_mark(self, key: Key, row: Revision, seen: int, was: str) -> str:
        """Replaces the marks up to revision `seen`. It is disputed if any later one differs."""
        now, copies = self.latest(key), self.copies[key]
        for sheet, copy in copies.items():
            if copy.since <= seen:
                copies[sheet] = replace(copy, since=0)
        rivals = {sheet: c.mark for sheet, c in copies.items() if c.since and sheet != row.sheet}
        is_unseen = not _same_mark(now.mark, self.since(key, seen)[0].mark)
        if is_unseen and self._is_anothers(key, row) and now.mark and not now.dispute:
            rivals[now.sheet] = now.mark
        self._add(key, replace(row, comment=now.comment))
        given = list(rivals.items())
        if row.mark:
            given.append((row.sheet, row.mark))
        if not all(_same_mark(mark, given[0][1]) for _, mark in given):
            dispute = ", but ".join(f"{sheet} gave {mark}" for sheet, mark in given)
            self._add(key, replace(self.latest(key), mark=UNDECIDED, dispute=f"{dispute}."))
        elif rivals and not row.mark:  # this marker withdrew theirs, and the others' stands
            self._add(key, replace(now, sheet=given[0][0], mark=given[0][1], dispute=""))
        elif not rivals and now.mark and not now.dispute and not _same_mark(now.mark, was):
            return f"{row.mark or 'A blank'} replaces {now.mark}, from another copy."
        return ""

    def _enter_comment(self, key: Key, row: Revision, was: str, *, joins: bool) -> None:
        """Replaces the comment that `was` in this row. With `joins`, others' comments stay."""
        now = self.latest(key)
        comment = row.comment
        if now.comment != was and joins:
            whole = f"\n{now.comment}\n"
            if was and f"\n{was}\n" in whole:
                comment = whole.replace(f"\n{was}\n", f"\n{comment}\n" if comment else "\n", 1)
            elif f"\n{comment}\n" in whole:
                comment = now.comment
            else:
                comment = f"{now.comment}\n{comment}"
            self._add(key, replace(now, comment=row.comment))  # so that it is known if read again
        self._add(key, replace(now, comment=comment.strip(), sheet=now.sheet or row.sheet))

    def _add(self, key: Key, revision: Revision) -> None:
        if revision != self.latest(key):
            self.histories.setdefault(key, []).append(revision)

    def reopen_if_changed(self, key: Key, work: str) -> None:
        """Reopens a mark that was given for other work, and restores it if that work returns."""
        now = self.latest(key)
        if not published_marks.has_changed(now.work, work):
            if now.for_earlier_work:
                mark = now.for_earlier_work
                self._add(key, replace(now, mark=mark, dispute="", for_earlier_work=""))
        elif score_of(key, now) is not None:
            dispute = f"The work has changed since it was given {now.mark}."
            self._add(key, replace(now, mark=UNDECIDED, dispute=dispute, for_earlier_work=now.mark))
            self.copies[key] = {s: replace(row, since=0) for s, row in self.copies[key].items()}

    def decisions(self) -> Iterator[HumanMark]:
        for key in self.histories:
            now = self.latest(key)
            score = score_of(key, now)
            unclear = score is None and bool(now.mark)
            comment = "" if now.for_earlier_work else now.comment
            yield HumanMark(*key, score, now.out_of, comment, unclear)
