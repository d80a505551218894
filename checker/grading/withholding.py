"""Feedback for someone who may yet try again."""

from msgspec.structs import replace

from lemmata.reports.record import ExerciseResult


def without_answers(result: ExerciseResult) -> ExerciseResult:
    """Leaves what is wrong with a typed answer, but not what the right one is."""
    parts = [
        part
        if part.status == "correct" or (part.status == "review" and not part.expected)
        else replace(part, expected="", explanation="")
        for part in result.parts
    ]
    return replace(result, parts=parts)
