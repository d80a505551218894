"""Writes an author's answers as a section of `answers.ini`."""

from collections.abc import Mapping
from typing import Any

from lemmata.checker.grading.typed.kinds import as_typed
from lemmata.exercises.kit import Question


def answers_file(exercise_id: str, question: Question, answers: Mapping[str, Any]) -> str:
    """The section of `answers.ini` that gives these answers."""
    lines = [f"[{exercise_id}]"]
    for part in question.parts:
        text = as_typed(part, answers[part.name]).strip() if part.name in answers else ""
        if "\n" in text:
            text = "".join(f"\n    {line.strip()}" for line in text.split("\n"))
        lines.append(f"{part.name} = {text}".replace(" \n", "\n"))
    return "\n".join(lines) + "\n"
