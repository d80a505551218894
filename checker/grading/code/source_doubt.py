"""Leaves a mark open when the results are right, but the exercise doubts how they were reached."""

import ast
import contextlib
import re

from msgspec.structs import replace

from lemmata.exercises.kit import CodeExercise
from lemmata.reports.record import ExerciseResult

_NOTEBOOK_COMMAND = re.compile(r"^(\s*)[%!].*", re.MULTILINE)


def with_source_doubt(result: ExerciseResult, exercise: CodeExercise) -> ExerciseResult:
    if not (exercise.doubt and result.score):
        return result
    statements: list[ast.stmt] = []
    for excerpt in result.code:
        for text in (excerpt.text, _NOTEBOOK_COMMAND.sub(r"\1pass", excerpt.text)):
            with contextlib.suppress(SyntaxError):
                statements += ast.parse(text).body
                break
    if reason := exercise.doubt(ast.Module(statements, [])):
        message = f"{result.message} {reason}".lstrip()
        return replace(result, status="review", score=0, credits=[], message=message)
    return result
