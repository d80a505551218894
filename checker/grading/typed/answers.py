"""Holds what one student typed for the parts of one question."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lemmata.checker.grading.typed.informal.extraction import find_answer
from lemmata.checker.grading.typed.informal.phrases import without_units
from lemmata.checker.grading.typed.informal.wanted import ValuePart
from lemmata.checker.grading.typed.numbers import read_numbers
from lemmata.checker.maths import Reading, Unreadable
from lemmata.checker.submissions import answer_key
from lemmata.checker.submissions.model import Typed, Work
from lemmata.exercises.kit import Question
from lemmata.exercises.kit.common import call_by_name, parameters
from lemmata.exercises.kit.parts import Part


def typed_parts(work: Work, exercise_id: str, question: Question) -> tuple[dict[str, Typed], str]:
    """The answers in `work` by part name, and the first name there that is no part's, or ""."""
    section = work.answers.get(answer_key(exercise_id), {})
    names = {answer_key(part.name): part.name for part in question.parts}
    typed = {name: section[key] for key, name in names.items() if key in section}
    return typed, min(section.keys() - names.keys(), default="")[:60]


@dataclass(frozen=True)
class StudentAnswers:
    """Hashable, so that students who type the same answers can share one result."""

    question: Question
    texts: tuple[tuple[str, str], ...]
    """The name of each part that was answered, and its answer."""
    conflicts: tuple[tuple[str, str], ...] = ()
    """The name of each part whose answers contradict each other, and a message that says so."""

    def text(self, part: Part) -> str | None:
        """The answer to `part`, without the units that the part allows."""
        typed = dict(self.texts).get(part.name)
        return typed and without_units(getattr(part, "units", ()), typed)

    def call(self, function: Callable[..., Any], **known: Reading) -> Any:
        """Call an author's function on the numbers typed. Return None if one cannot be read."""
        parts = {part.name: part for part in self.question.parts}
        readings = {n: known.get(n) or self._numbers(parts[n]) for n in parameters(function)}
        values = {name: r.value for name, r in readings.items() if isinstance(r, Reading)}
        return call_by_name(function, values) if len(values) == len(readings) else None

    def _numbers(self, part: Part) -> Reading | Unreadable | None:
        text = self.text(part)
        if not text:
            return None
        reading = read_numbers(part, text)
        if isinstance(reading, Unreadable) and isinstance(part, ValuePart):
            offered = find_answer(text, part, self.question).answers
            return read_numbers(part, offered[0]) if len(offered) == 1 else reading
        return reading
