"""One student's answers to one question, each marked against whatever it might be meant to be."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp

from lemmata.checker.grading.typed.choices import mark_choice
from lemmata.checker.grading.typed.marks import Mark
from lemmata.checker.grading.typed.numbers import differs_only_by_noise, read_numbers
from lemmata.checker.grading.typed.phrases import plainly, side_of_square
from lemmata.checker.grading.typed.tables import mark_table
from lemmata.checker.grading.typed.working import mark_derivation, mark_slip
from lemmata.checker.maths import Reading, Unreadable, compare
from lemmata.exercises.kit import Choice, Derivation, Formula, Number, Question, Trace, Witness
from lemmata.exercises.kit.common import call_by_name, parameters
from lemmata.exercises.kit.parts import Part


class Sheet:
    def __init__(self, question: Question, texts: Mapping[str, str]) -> None:
        self._parts = {part.name: part for part in question.parts}
        self._texts = {name: plainly(self._parts[name], text) for name, text in texts.items()}
        self._readings: dict[str, Reading | Unreadable] = {}

    def mark(self, name: str, expected: Any, *, explain: bool = True) -> Mark:
        part, text = self._parts[name], self._texts.get(name)
        if text is None:
            return Mark("missing", message="This part has no answer.")
        match part:
            case Formula():
                comparison = compare(
                    text,
                    expected,
                    part.variables,
                    up_to_scale=part.up_to_scale,
                    either_sign=part.either_sign,
                    components=part.components,
                    explain=explain,
                )
                return Mark.of(comparison)
            case Number():
                value = sp.sympify(expected, strict=True)
                mark, side = self._number(part, text, value), side_of_square(part, text)
                return self._number(part, side, value) if side and not mark.share else mark
            case Witness():
                return self._witness(part, expected)
            case Choice():
                return mark_choice(part, text, expected)
            case Trace():
                return mark_table(part, text, expected)
            case Derivation() if expected is part.expected:
                return mark_derivation(part, text)
            case Derivation():
                return mark_slip(part, text, expected)
        return Mark("review", message="A person will mark this.")

    def gives(self, name: str, answer: Any) -> bool:
        return self.mark(name, answer, explain=False).status == "correct"

    def ask(self, question: Callable[..., Any]) -> Any:
        """Put an author's question about the numbers typed; None if any of them is unusable."""
        readings = {name: self._numbers(self._parts[name]) for name in parameters(question)}
        values = {name: r.value for name, r in readings.items() if isinstance(r, Reading)}
        return call_by_name(question, values) if len(values) == len(readings) else None

    def _number(self, part: Number, text: str, expected: Any) -> Mark:
        comparison = compare(
            text,
            expected,
            {},
            components=part.components,
            significant_figures=part.significant_figures,
            decimal_places=part.decimal_places,
        )
        if comparison.verdict == "different" and "." in text:
            reading = self._numbers(part)
            if isinstance(reading, Reading) and differs_only_by_noise(reading.value, expected):
                return Mark("correct", comparison.latex)
        return Mark.of(comparison)

    def _witness(self, part: Witness, expected: Any) -> Mark:
        reading = self._numbers(part)
        if isinstance(reading, Unreadable):
            return Mark.unreadable(reading)
        if expected is not part.expected:
            same = reading.value == sp.sympify(expected, strict=True)
            return Mark("correct" if same else "wrong", reading.latex)
        flaw = self.ask(part.flaw)
        if flaw is None:
            flaw = "This cannot be checked until the other parts can be read."
        return Mark("wrong" if flaw else "correct", reading.latex, flaw)

    def _numbers(self, part: Part) -> Reading | Unreadable:
        if part.name not in self._readings:
            self._readings[part.name] = read_numbers(part, self._texts.get(part.name))
        return self._readings[part.name]
