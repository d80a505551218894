"""One student's answers to one question, each marked against whatever it might be meant to be."""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp

from lemmata.checker.grading.typed.choices import mark_choice
from lemmata.checker.grading.typed.marks import Mark
from lemmata.checker.grading.typed.phrases import plainly, side_of_square
from lemmata.checker.grading.typed.working import mark_derivation, mark_table
from lemmata.checker.maths import Reading, Unreadable, check_derivation, compare, read
from lemmata.exercises.kit import Choice, Derivation, Formula, Number, Question, Trace, Witness
from lemmata.exercises.kit.common import call_by_name, parameters
from lemmata.exercises.kit.parts import Part

FLOAT_NOISE = sp.Rational(1, 10**13)  # what a short program's rounding adds, relative to the value
FLOAT_ZERO = sp.Rational(1, 10**15)  # and what it leaves of a sum that should be 0
MOST_ROWS = 50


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
                options: dict[str, Any] = {
                    "components": part.components,
                    "either_sign": part.either_sign,
                    "explain": explain,
                }
                return Mark.of(
                    compare(text, expected, part.variables, up_to_scale=part.up_to_scale, **options)
                )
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
                return self._ends_like(part, text, expected)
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
            if isinstance(reading, Reading) and _differs_only_by_noise(reading.value, expected):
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

    def _ends_like(self, part: Derivation, text: str, mistaken: str) -> Mark:
        """Whether the first broken step is the one in a mistaken chain."""
        theirs, ours = (check_derivation(t, part.start, part.variables) for t in (text, mistaken))
        with contextlib.suppress(Unreadable):
            if theirs.broken and ours.broken:
                slip = read(ours.broken.text, part.variables).value
                return Mark.of(compare(theirs.broken.text, slip, part.variables))
        return Mark("wrong")

    def _numbers(self, part: Part) -> Reading | Unreadable:
        if part.name not in self._readings:
            try:
                reading = read(self._texts[part.name], components=getattr(part, "components", ()))
                self._readings[part.name] = Reading(reading.latex, _shaped(reading.value, part))
            except KeyError:
                self._readings[part.name] = Unreadable("This part has no answer.")
            except Unreadable as problem:
                self._readings[part.name] = problem
        return self._readings[part.name]


def _table(value: Any) -> Any:
    return sp.ImmutableMatrix(value if isinstance(value, sp.MatrixBase) else [value])


def _undisguised(number: Any) -> Any:
    """A whole number as itself: SymPy cannot tell the sign of ln 6 − ln 2 − ln 3."""
    if number.is_Rational:
        return number
    rough = number.evalf()
    nearest = rough.round() if abs(rough) < 10**9 else 0
    try:
        (number - nearest).evalf(strict=True)
    except sp.PrecisionExhausted:
        return sp.Integer(nearest)
    return number


def _shaped(value: Any, part: Part) -> Any:
    """Real numbers in the shape of the part's own answer."""
    is_numbers = isinstance(value, sp.Expr | sp.MatrixBase)
    if not is_numbers or not all(entry.is_number and entry.is_real for entry in _table(value)):
        raise Unreadable("Give real numbers only.")
    got, wanted = _table(value).applyfunc(_undisguised), _table(part.expected)
    if not isinstance(part.expected, sp.MatrixBase):
        if len(got) != 1:
            raise Unreadable("Give a single number.")
        return got[0]
    any_rows = isinstance(part, Witness) and part.any_rows
    if 1 in got.shape and (1 in wanted.shape or any_rows):
        got = got.reshape(len(got), 1) if wanted.cols == 1 else got.reshape(1, len(got))
    if got.cols == wanted.cols and (got.rows <= MOST_ROWS if any_rows else got.rows == wanted.rows):
        return got
    rows = f"up to {MOST_ROWS}" if any_rows else wanted.rows
    shape = f"{rows} numbers" if wanted.cols == 1 else f"{rows} rows of {wanted.cols} numbers"
    raise Unreadable(f"Give {shape}.")


def _differs_only_by_noise(got: Any, expected: Any) -> bool:
    return all(
        abs(mine - right) <= (FLOAT_NOISE * abs(right) if right else FLOAT_ZERO)
        for mine, right in zip(_table(got), _table(expected))
    )
