"""Records the marks that a run published, and finds those that have changed since."""

from msgspec import Struct

from lemmata.checker.course.policy import TOTAL
from lemmata.checker.grading.digests import digest
from lemmata.reports.record import ExerciseResult, MarkChange, PartResult, Results, StudentResult
from lemmata.reports.summary.student_summary import is_open

WORK_DIGITS = 6


class PublishedStudent(Struct, array_like=True):
    total: float | None  # None while it is open
    maximum: float
    marks: dict[str, float | None]
    work: dict[str, str]  # by exercise and for the TOTAL, as `work_of` gives it


class PublishedMarks(Struct):
    format: int = 1
    title: str = ""
    students: dict[str, PublishedStudent] = {}
    given_while_absent: dict[str, list[float]] = {}  # by any run, as shares of the maximum


def work_of(student: StudentResult, piece: ExerciseResult | PartResult | None = None) -> str:
    """Returns a digest of the whole submission, then one of the piece that a marker looks at."""
    texts = [piece.typed] if isinstance(piece, PartResult) else []
    if isinstance(piece, ExerciseResult):
        texts = [*(excerpt.text for excerpt in piece.code), *(part.typed for part in piece.parts)]
    if any(texts):  # the piece may only point to a file, as "see essay.pdf" does
        texts += (file.name + file.sha256 for file in student.files if file.unread)
    whole = student.digest[:WORK_DIGITS].ljust(WORK_DIGITS, "0")
    return whole + (digest(*map(str.encode, texts))[:WORK_DIGITS] if any(texts) else whole)


def has_changed(then: str, now: str) -> bool:
    """Whether both digests differ. Another version may quote other lines of the same file."""
    return then[:WORK_DIGITS] != now[:WORK_DIGITS] and then[WORK_DIGITS:] != now[WORK_DIGITS:]


def of(results: Results, before: PublishedMarks) -> PublishedMarks:
    """Returns what the next run needs to know of these results."""
    students, given = {}, dict(before.given_while_absent)
    for s in results.students:
        total = None if is_open(s) else s.score
        marks = {r.id: None if r.status == "review" else r.score for r in s.exercises}
        work = {TOTAL: work_of(s), **{r.id: work_of(s, r) for r in s.exercises}}
        students[s.id] = PublishedStudent(total, s.max_score, marks, work)
        if s.absent and total:
            given[s.id] = sorted({*given.get(s.id, []), total / s.max_score})
    return PublishedMarks(title=results.title, students=students, given_while_absent=given)


def changes(before: PublishedMarks, after: PublishedMarks) -> list[MarkChange]:
    """Lists the changes: the furthest fall first, then marks opened or settled, then rises."""
    found = []
    for student, now in after.students.items():
        then = before.students.get(student)
        if not then:
            continue
        changed = [name for name, mark in now.marks.items() if then.marks.get(name, mark) != mark]
        shift = 0.0
        if then.total is not None and now.total is not None:
            shift = round(now.total / now.maximum - then.total / then.maximum, 6)
        if changed or shift or then.total != now.total:
            change = MarkChange(student, then.total, now.total, changed, shift < 0, then.maximum)
            found.append((shift, change))
    return [change for _, change in sorted(found, key=lambda pair: pair[0])]
