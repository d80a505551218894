"""Whether typed answers to a private exercise can be read. It cannot tell if they are right."""

from contextlib import suppress
from typing import get_args

from lemmata.checker.grading.typed.claims import claims_in
from lemmata.checker.grading.typed.marks import Mark
from lemmata.checker.grading.typed.phrases import without_units
from lemmata.checker.grading.typed.sheet import Sheet
from lemmata.checker.grading.typed.table_rows import plain_rows
from lemmata.checker.grading.typed.working import stacked
from lemmata.checker.maths import Comparison, Unreadable, check_derivation, compare, mark_trace
from lemmata.checker.maths.notation.labels import Wanted
from lemmata.checker.maths.notation.names import names_of
from lemmata.checker.maths.notation.parser import parse
from lemmata.checker.submissions import answer_key
from lemmata.checker.submissions.model import Typed, Work
from lemmata.exercises.kit import Derivation, Formula, Number, Question, Trace, TypedExercise
from lemmata.exercises.kit.parts import Part
from lemmata.reports.record import ExerciseResult, PartResult, Status

WORST_FIRST: list[Status] = ["unreadable", "missing", "review"]


def tried(exercise: TypedExercise, variant: int, work: Work, points: float) -> ExerciseResult:
    question = exercise.ask(variant)
    section = work.answers.get(answer_key(exercise.id), {})
    parts = []
    for part in question.parts:
        typed = section.get(answer_key(part.name))
        any_shape = any(part.name in other.answers for other in question.also_right)
        mark = _mark(part, typed, any_shape, question.statement)
        if typed and not mark.message and part.kind not in ("choice", "written"):
            mark = _unless_ambiguous(mark, typed.text, tuple(getattr(part, "variables", ())))
        parts.append(
            PartResult(
                name=part.name,
                prompt=part.prompt,
                status=mark.status,
                score=0,
                max_score=0,
                typed=typed.text if typed else "",
                read_as=mark.read_as,
                message=mark.message,
                position=mark.position,
            )
        )
    worst = min(parts, key=lambda part: WORST_FIRST.index(part.status))
    status = worst.status
    message = "Every part can be read." if status == "review" else f"Look at “{worst.name}”."
    if all(part.status == "missing" for part in parts):
        message = f"No answer was found under [{exercise.id}]."
    elif status == "missing":
        status = "wrong"  # begun, so it comes before the exercises that are not
    if strangers := section.keys() - {answer_key(part.name) for part in question.parts}:
        message = f"{message} There is no part called {min(strangers)[:60]!r}.".strip()
    result = ExerciseResult(exercise.id, status, 0, points, [], message, parts=parts)
    result.statement = question.full_statement
    if status == "missing":
        result.reason = "not found" if strangers else "not begun"
    return result


def _mark(part: Part, typed: Typed | None, any_shape: bool, statement: str) -> Mark:
    if not typed:
        return Mark("missing", message="This part has no answer.")
    if typed.conflict:
        return Mark("unreadable", message=typed.conflict)
    match part:
        case Formula() | Number():
            variables = part.variables if isinstance(part, Formula) else {}
            text = without_units(getattr(part, "units", ()), typed.text)
            marks = [
                _read(
                    compare(each, part.expected, variables, components=part.components), any_shape
                )
                for each in (text, *claims_in(text, part, statement).answers[:1])
            ]
            return next((mark for mark in marks if mark.status == "review"), marks[0])
        case Derivation():
            steps = check_derivation(typed.text, part.start, part.variables).steps
            marks = [_read(step.comparison) for step in steps]
            whole = Mark("review", stacked([mark.read_as for mark in marks]))
            return next((mark for mark in marks if mark.status == "unreadable"), whole)
        case Trace():
            mark = _table(part, typed.text)
            rows = plain_rows(part, typed.text) if mark.status == "unreadable" else ""
            return _table(part, rows)._replace(position=None) if rows else mark
    mark = Sheet(Question(statement, [part]), {part.name: typed.text}).mark(
        part.name, part.expected
    )
    return mark if mark.status == "unreadable" else Mark("review", mark.read_as)


def _unless_ambiguous(mark: Mark, text: str, variables: tuple[str, ...]) -> Mark:
    """Both readings of `1/2x` differ from a stand-in's answer, yet one may be the right one."""
    start = 0
    for line in text.splitlines(keepends=True):
        if doubt := _doubt(line.replace("=", " ", line.lstrip().startswith("=")), variables):
            return Mark("unreadable", mark.read_as, doubt.message, start + (doubt.position or 0))
        start += len(line)
    return mark


def _doubt(line: str, variables: tuple[str, ...]) -> Unreadable | None:
    for wanted in get_args(Wanted):
        with suppress(Unreadable):
            return parse(line, names_of(variables), wanted, calculus=True).doubt
    return None


def _read(comparison: Comparison, any_shape: bool = False) -> Mark:
    faults = ["unknown-variable", *["shape"] * (not any_shape)]
    if comparison.verdict == "unreadable" or comparison.diagnosis in faults:
        return Mark.of(comparison)._replace(status="unreadable")
    return Mark("review", comparison.latex)


def _table(part: Trace, text: str) -> Mark:
    try:
        rows = mark_trace(text, part.start, part.step, part.rows, columns=part.columns).rows
    except Unreadable as problem:
        return Mark.unreadable(problem)
    shown = stacked([row.latex for row in rows if row.latex])
    for number, row in enumerate(rows, 1):
        if row.status == "missing":
            return Mark("unreadable", shown, f"The table needs {part.rows} rows.")
        if not row.values:
            return Mark("unreadable", shown, f"Row {number}: {row.message}", row.position)
    return Mark("review", shown)
