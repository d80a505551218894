"""How a typed answer is read, with no hint of whether it is right.

Marking cannot serve for this: it lets an ambiguity pass where both readings are wrong, so even
"unreadable" would tell. The answer meets a hand-out's stand-in, which never knew the right one.
"""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from lemmata.checker.assignment import Assignment, Entry, Settings
from lemmata.checker.maths import Unreadable
from lemmata.checker.maths.notation.labels import Wanted
from lemmata.checker.maths.notation.names import names_of
from lemmata.checker.maths.notation.parser import parse
from lemmata.checker.student.publishing import publish
from lemmata.checker.student.readability import tried
from lemmata.checker.student.stand_ins import as_assignment
from lemmata.checker.submissions import read
from lemmata.checker.web import drafts
from lemmata.exercises.kit import Question, TypedExercise
from lemmata.reports.record import PartResult


@lru_cache(1024)
def _stand_in(exercise: str, question: Question) -> TypedExercise:
    real = TypedExercise(id=exercise, title="", question=lambda: question)
    (entry,) = as_assignment(publish(Assignment(Settings("", []), [Entry(real, Path())]))).entries
    assert isinstance(entry.exercise, TypedExercise)
    return entry.exercise


def preview(exercise: str, question: Question, name: str, text: str) -> PartResult:
    """By way of `answers.ini`, as it will be read for marking. It carries no mark."""
    parts = {part.name: part for part in question.parts}
    files = drafts.files_of({exercise: {name: text}}, "")
    work = read(drafts.submission_of("", files), {exercise: parts})
    results = tried(_stand_in(exercise, question), 0, work, 0).parts
    found = next(each for each in results if each.name == name)
    if not found.message:
        variables = tuple(getattr(parts[name], "variables", ()))
        start = 0
        for line in found.typed.splitlines(keepends=True):
            if doubt := _doubt(line.replace("=", " ", line.lstrip().startswith("=")), variables):
                return replace(found, message=doubt.message, position=start + (doubt.position or 0))
            start += len(line)
    return found


def _doubt(line: str, variables: tuple[str, ...]) -> Unreadable | None:
    """Both readings of `1/2x` differ from a stand-in's answer, yet one may be the right one."""
    for wanted in get_args(Wanted):
        with suppress(Unreadable):
            return parse(line, names_of(variables), wanted, calculus=True).doubt
    return None
