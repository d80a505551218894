"""One student's answers to one question, each marked against whatever it might be meant to be."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp

from lemmata.checker.grading.typed.choices import mark_choice
from lemmata.checker.grading.typed.claims import UNCLEAR, Claims, Valued, claims_in
from lemmata.checker.grading.typed.entries import entries_of
from lemmata.checker.grading.typed.marks import Mark
from lemmata.checker.grading.typed.numbers import differs_only_by_noise, read_numbers
from lemmata.checker.grading.typed.phrases import without_units
from lemmata.checker.grading.typed.tables import mark_table
from lemmata.checker.grading.typed.working import mark_derivation, mark_slip
from lemmata.checker.maths import Comparison, Reading, Unreadable, compare
from lemmata.exercises.kit import Choice, Derivation, Formula, Number, Question, Trace, Witness
from lemmata.exercises.kit.common import call_by_name, parameters
from lemmata.exercises.kit.parts import Part

_TWO_ANSWERS = "This gives two different answers. Keep one."
_ROUGH = re.compile(r"%|≈|~|\b(?:about|approx|roughly|around)", re.IGNORECASE)
_BARE_VALUES = re.compile(r"[-\d./]+(?:(?:, | or | and )[-\d./]+)+")


class Sheet:
    """`unread` names the parts that were answered, though there is no one text for them."""

    def __init__(
        self, question: Question, texts: Mapping[str, str], unread: frozenset[str] = frozenset()
    ) -> None:
        self._question, self._unread = question, unread
        self._parts = {part.name: part for part in question.parts}
        self._texts = {
            name: without_units(getattr(self._parts[name], "units", ()), text)
            for name, text in texts.items()
        }

    def mark(self, name: str, expected: Any, *, explain: bool = True) -> Mark:
        part, text = self._parts[name], self._texts.get(name)
        if text is None:
            return Mark("missing", message="This part has no answer.")
        match part:
            case Formula() | Number() | Witness():
                return self._mark_value(part, text, expected, explain)
            case Choice():
                return mark_choice(part, text, expected, self._question.statement)
            case Trace():
                return mark_table(part, text, expected)
            case Derivation() if expected is part.expected:
                return mark_derivation(part, text)
            case Derivation():
                return mark_slip(part, text, expected)
        return Mark("review", message="A person will mark this.")

    def gives(self, name: str, answer: Any) -> bool:
        return self.mark(name, answer, explain=False).status == "correct"

    def ask(self, question: Callable[..., Any], **known: Reading) -> Any:
        """Put an author's question about the numbers typed; None if any of them is unusable."""
        readings = {n: known.get(n) or self._numbers(self._parts[n]) for n in parameters(question)}
        values = {name: r.value for name, r in readings.items() if isinstance(r, Reading)}
        return call_by_name(question, values) if len(values) == len(readings) else None

    def _mark_value(self, part: Valued, text: str, expected: Any, explain: bool) -> Mark:
        """Read the text as plain maths, and if that is not right, as maths among words.

        It is wrong only if it was plainly read, and nothing else in it could be a right answer.
        """
        plain = self._judge(part, text, expected, explain)
        if plain.status == "correct":
            return plain
        claims = claims_in(text, part, self._question.statement)

        def judge(answer: str) -> Mark:
            if answer == text and not claims.defines:
                return plain
            mark = self._judge(part, answer, expected, explain, claims.defines)
            return mark._replace(position=None)

        # A formula that reads as it stands has no words in it: `x if x > 0 else 0` is not x.
        is_formula = isinstance(part, Formula) and plain.status == "wrong" and "=" not in text
        marks = [plain] if is_formula else list(map(judge, claims.answers))
        right = [mark for mark in marks if mark.status == "correct"]
        if right:
            rest = [answer for answer, mark in zip(claims.answers, marks) if mark not in right]
            if all(_is_rough(part, answer, text, expected) for answer in rest):
                return right[0]
            has_two = any(part.name in other.answers for other in self._question.also_right)
            is_plain = _BARE_VALUES.fullmatch(text) and not has_two
            return Mark("wrong" if is_plain else "unreadable", plain.read_as, _TWO_ANSWERS)
        mark = _failure(plain, marks, claims)
        others = claims.mentioned if mark.status == "wrong" and explain and not is_formula else ()
        if any(judge(other).status == "correct" for other in others if other):
            return mark._replace(status="unreadable", message=UNCLEAR)
        return mark

    def _judge(
        self,
        part: Valued,
        text: str,
        expected: Any,
        explain: bool,
        defines: Mapping[str, Any] | None = None,
    ) -> Mark:
        """Mark plain maths, first without the names that the part defines and then with them."""
        if isinstance(part, Witness):
            return self._witness(part, text, expected)
        comparison = _compared(part, text, expected, explain, defines or {})
        if comparison.verdict != "equivalent" and part.defines:
            other = _compared(part, text, expected, explain, {**part.defines, **(defines or {})})
            if other.verdict == "equivalent" or _is_doubtful(comparison, text, expected):
                comparison = other
        if _is_doubtful(comparison, text, expected):
            return Mark.of(comparison)._replace(status="unreadable")
        if isinstance(part, Number) and comparison.verdict == "different" and "." in text:
            reading, exact = read_numbers(part, text), sp.sympify(expected, strict=True)
            if isinstance(reading, Reading) and differs_only_by_noise(reading.value, exact):
                return Mark("correct", comparison.latex)
        return Mark.of(comparison)

    def _witness(self, part: Witness, text: str, expected: Any) -> Mark:
        reading = read_numbers(part, text)
        if isinstance(reading, Unreadable):
            return Mark.unreadable(reading)
        if expected is not part.expected:
            same = reading.value == sp.sympify(expected, strict=True)
            return Mark("correct" if same else "wrong", reading.latex)
        flaw = self.ask(part.flaw, **{part.name: reading})
        if flaw is None:
            is_blank = {*parameters(part.flaw)} - {*self._texts, *self._unread}
            message = "This cannot be checked until the other parts can be read."
            return Mark("wrong" if is_blank else "unreadable", reading.latex, message)
        return Mark("wrong" if flaw else "correct", reading.latex, flaw)

    def _numbers(self, part: Part) -> Reading | Unreadable:
        text = self._texts.get(part.name)
        reading = read_numbers(part, text)
        if text and isinstance(reading, Unreadable) and isinstance(part, Valued):
            claims = claims_in(text, part, self._question.statement)
            return read_numbers(part, claims.answers[0]) if len(claims.answers) == 1 else reading
        return reading


def _compared(
    part: Formula | Number, text: str, expected: Any, explain: bool, defines: Mapping[str, Any]
) -> Comparison:
    common: dict[str, Any] = {"components": part.components, "defines": defines, "explain": explain}
    if isinstance(part, Number):
        figures, places = part.significant_figures, part.decimal_places
        return compare(
            text, expected, {}, significant_figures=figures, decimal_places=places, **common
        )
    scale, signs = part.up_to_scale, part.either_sign
    return compare(text, expected, part.variables, up_to_scale=scale, either_sign=signs, **common)


def _is_doubtful(comparison: Comparison, text: str, expected: Any) -> bool:
    """Whether the text may have been misread. A list that is too short was read well enough."""
    if comparison.verdict != "different":
        return comparison.verdict == "unreadable"
    if comparison.diagnosis == "shape":
        is_vector = isinstance(expected, sp.MatrixBase) and 1 in expected.shape
        entries = entries_of(text)
        is_list = all(re.fullmatch(r"[-\d./]+", entry) for entry in entries)
        return not (is_vector and is_list and 1 < len(entries) < len(expected))
    is_imaginary = re.search(r"(?<![A-Za-z_])[iI](?![A-Za-z])", text) and not hasattr(
        expected, "shape"
    )
    return comparison.diagnosis == "unknown-variable" or bool(
        is_imaginary
        and not sp.S(expected if not isinstance(expected, list) else 0).has(sp.I, sp.Symbol)
    )


def _is_rough(part: Valued, answer: str, text: str, expected: Any) -> bool:
    """Whether it only rounds the right value further, as in `1/112, or about 1%`."""
    if not isinstance(part, Number) or not _ROUGH.search(text):
        return False
    found = compare(answer, expected, {}, significant_figures=1, explain=False)
    return found.verdict == "equivalent"


def _failure(plain: Mark, marks: list[Mark], claims: Claims) -> Mark:
    """The mark where nothing that is offered is right."""
    if plain.status in ("wrong", "review"):
        return plain
    if not marks:
        return Mark("unreadable", plain.read_as, f"{plain.message} {claims.doubt}", plain.position)
    mark = next((mark for mark in marks if mark.status != "wrong"), marks[0])
    if mark.status == "wrong" and not claims.is_sure:
        return Mark("unreadable", mark.read_as, claims.doubt)
    return mark
