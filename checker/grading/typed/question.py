"""From the marks of the parts to the result of the exercise."""

import hashlib
import re
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from lemmata.checker.grading.typed.marks import Mark
from lemmata.checker.grading.typed.sheet import Sheet
from lemmata.checker.grading.typed.written_out import typeset
from lemmata.checker.grading.variants import held_back
from lemmata.checker.submissions import answer_key
from lemmata.checker.submissions.model import Work
from lemmata.exercises.kit import Question, TypedExercise, Written
from lemmata.exercises.kit.parts import Part
from lemmata.exercises.kit.typed import WrongAnswer
from lemmata.reports.record import ExerciseResult, PartResult, Status

Texts = tuple[tuple[str, str], ...]
LONGEST_SHOWN = 20_000


def grade(
    exercise: TypedExercise, variant: int, work: Work, points: float, *, name_file: bool = True
) -> ExerciseResult:
    question = exercise.ask(variant)
    section = work.answers.get(answer_key(exercise.id), {})
    typed = {p.name: section[key] for p in question.parts if (key := answer_key(p.name)) in section}
    texts = tuple((name, answer.text) for name, answer in typed.items() if not answer.conflict)
    conflicts = tuple((name, answer.conflict) for name, answer in typed.items() if answer.conflict)
    elsewhere = work.misplaced.get(answer_key(exercise.id), "") or _run_together(question, texts)
    # A copy, since the cached result is shared among students.
    result = replace(_graded(exercise.id, question, texts, conflicts, elsewhere, points))
    if variant:
        result.statement = question.full_statement
    if not typed:
        file = " in answers.ini" if name_file else ""  # a student checking may be using a cell
        result.message = f"No answer was found under [{exercise.id}]{file}. {elsewhere}".strip()
        result.reason = "not found" if elsewhere or section else "not begun"
    if strangers := section.keys() - {answer_key(part.name) for part in question.parts}:
        names = ", ".join(part.name for part in question.parts)
        advice = f"There is no part called {min(strangers)[:60]!r}; the parts are {names}."
        result.message = f"{result.message} {advice}".strip()
    return result


def unmarked(
    exercise: TypedExercise, work: Work, points: float, reason: str, *, name_file: bool = True
) -> ExerciseResult:
    """For answers to a variant that cannot be identified."""
    result = grade(exercise, 0, work, points, name_file=name_file)
    return result if result.status == "missing" else held_back(result, reason)


def _run_together(question: Question, texts: Texts) -> str:
    """Says where an unanswered part is named inside the answer to another, if one is."""
    typed = dict(texts)
    for part in question.parts:
        named = re.compile(rf"(?i)(?<!\w){re.escape(part.name)}\s*(?:[=:]|is\b)")
        for other, text in texts if part.name not in typed else ():
            if named.search(text):
                return f"{part.name} may be inside your answer to {other}. Give it its own line."
    return ""


@lru_cache(4096)  # a class types the same few answers over and over
def _graded(
    exercise_id: str,
    question: Question,
    texts: Texts,
    conflicts: Texts,
    elsewhere: str,
    points: float,
) -> ExerciseResult:
    """`elsewhere` says where more of the answers may be, which leaves any deduction in doubt."""
    typed, parts = dict(texts), question.parts
    sheet = Sheet(question, typed, frozenset(dict(conflicts)))
    total = sum(part.weight for part in parts)
    usual = {part.name: sheet.mark(part.name, part.expected) for part in parts}
    usual |= {name: Mark("review", message=reason) for name, reason in conflicts}
    candidates: list[tuple[dict[str, Mark], Any]] = [(usual, {})]
    for reading in question.also_right:
        changed = {n: sheet.mark(n, v) for n, v in reading.answers.items() if n in typed}
        candidates.append((usual | changed, reading.answers))
    marks, answers = max(
        candidates, key=lambda c: sum(p.weight * c[0][p.name].share for p in parts)
    )

    for name, mark in marks.items() if elsewhere else ():
        if mark.status in ("missing", "wrong"):
            message = f"{mark.message} {elsewhere}".strip()
            marks[name] = mark._replace(status="unreadable", message=message)

    results = []
    for part in parts:
        mark, worth = marks[part.name], points * part.weight / total
        results.append(
            PartResult(
                name=part.name,
                prompt=part.prompt,
                status=mark.status,
                score=round(worth * mark.share, 6),
                max_score=round(worth, 6),
                typed=typed.get(part.name, "")[:LONGEST_SHOWN],
                read_as=mark.read_as,
                message=mark.message,
                position=mark.position,
                expected=typeset(part, answers.get(part.name, part.expected)),
                explanation=_explanation(part),
            )
        )
    status = _overall([mark.status for mark in marks.values()])
    wrong = {name for name, mark in marks.items() if mark.status == "wrong"}
    mistakes = [m.id for m in question.mistakes if wrong and _made(m, sheet, wrong)]
    as_read = repr([(name, marks[name].read_as) for name in sorted(wrong)])
    behaviour = hashlib.sha256(as_read.encode()).hexdigest()[:12]
    return ExerciseResult(
        id=exercise_id,
        status=status,
        score=points if status == "correct" else round(sum(r.score for r in results), 6),
        max_score=points,
        mistakes=mistakes,
        parts=results,
        figure=sheet.ask(question.figure) if question.figure else None,
        behaviour=behaviour if wrong and not mistakes else "",
    )


def _overall(statuses: list[Status]) -> Status:
    if len(set(statuses)) == 1:
        return statuses[0]
    order: list[Status] = ["review", "wrong", "unreadable"]
    return next((status for status in order if status in statuses), "wrong")


def _made(mistake: WrongAnswer, sheet: Sheet, wrong: set[str]) -> bool:
    forms = [form for form in mistake.forms if wrong & form.keys()]
    if mistake.recognise:
        return bool(forms and sheet.ask(mistake.recognise))
    return any(all(sheet.gives(*pair) for pair in form.items()) for form in forms)


def _explanation(part: Part) -> str:
    if isinstance(part, Written):
        points = "\n".join(f"- {point}" for point in part.rubric)
        return f"A model answer: {part.expected}\n\nA full answer:\n\n{points}"
    return part.explanation
