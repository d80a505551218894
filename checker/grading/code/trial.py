"""One case of a code exercise: what is expected, and how a result measures up."""

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lemmata.checker.grading.code.rounding import looks_single_precision, single_precision_error
from lemmata.checker.grading.code.shapes import Fitted, fit
from lemmata.checker.sandbox.messages import Raised, Returned
from lemmata.exercises.kit import Check, CodeExercise
from lemmata.exercises.kit.arguments import Case, fresh_arguments, size
from lemmata.exercises.kit.code import LEAST_SHARE_OF_ABSOLUTE
from lemmata.exercises.kit.common import call_by_name, parameters
from lemmata.exercises.kit.scales import ORDINARY, peaks, scaled_names
from lemmata.reference.arrays import Floats, everywhere

EXTREME_READS_LIKE = 30  # further numbers: of two failing cases, the ordinary one is shown
# The share of the rounding error that is allowed in a double-precision result, where an exercise
# has no tiny cases to expose the small faults that the whole of it would hide.
CAUTIOUS_SHARE = 1 / 30


class Verdict(NamedTuple):
    """The judgement of one call."""

    outcome: Returned | Raised
    fitted: Fitted
    right: bool
    failed: int  # a bit for each of the exercise's checks that this result fails


class CaseFacts(dict[str, Any]):
    """A case's arguments and expected result, and each of its facts once it has been asked for."""

    def __init__(self, exercise: CodeExercise, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self._facts = exercise.facts

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, call_by_name(self._facts[name], self))


class Trial:
    """One case with its expected result. It judges what a function returned on that case."""

    def __init__(self, exercise: CodeExercise, case: Case) -> None:
        self.exercise, self.case = exercise, case
        result = exercise.solution(*fresh_arguments(case))
        self.pieces = [np.array(p, dtype=float) for p in (result if exercise.returns else [result])]
        if not all(piece.size and everywhere(np.isfinite(piece)) for piece in self.pieces):
            raise ValueError(f"the solution gives {result} on {case}")
        values = [piece.tolist() for piece in self.pieces]
        self._exactly = values if exercise.returns else values[0]
        arguments = dict(zip(case, fresh_arguments(case)))
        self.known = CaseFacts(exercise, {**arguments, "expected": self.whole(self.pieces)})

    # A right result needs none of these, so they wait until they are asked for.

    @cached_property
    def checks(self) -> list[tuple[int, Check]]:
        return [
            (1 << index, check)
            for index, check in enumerate(self.exercise.all_checks)
            if self._tests(check)
        ]

    def _tests(self, check: Check) -> bool:
        if self.extreme:
            return not (check.when or check.part or check.holds)
        return not check.when or bool(call_by_name(check.when, self.known))

    @cached_property
    def extreme(self) -> bool:
        """Whether an argument that the exercise scales is very small or very large here."""
        return any(not ORDINARY[0] <= peak <= ORDINARY[1] for peak in self._peaks)

    @cached_property
    def _peaks(self) -> list[float]:
        return peaks(self.case, scaled_names(self.exercise.scales))

    @cached_property
    def tested(self) -> int:
        return sum(bit for bit, _ in self.checks)

    @cached_property
    def size(self) -> tuple[int, float]:
        numbers, length = size(self.case)
        return numbers + EXTREME_READS_LIKE * self.extreme, length

    @cached_property
    def _allowed(self) -> list[Floats]:
        return [self._allowance(piece) for piece in self.pieces]

    @cached_property
    def _rounding(self) -> list[Floats]:
        exercise = self.exercise
        if exercise.about_precision:
            return [np.zeros_like(piece) for piece in self.pieces]
        further = call_by_name(exercise.rounding, self.known) if exercise.rounding else 0
        return [each + further for each in single_precision_error(exercise, self.case, self.pieces)]

    def _close(self, fitted: Fitted, index: int) -> bool:
        """Whether a part of a result is right, to the tolerance or to single precision."""
        if (got := fitted.pieces[index]) is None:
            return False
        expected, allowed = self.pieces[index], self._allowed[index]
        error = abs(got - expected)
        if everywhere(error <= allowed):
            return True
        in_full = self.exercise.scales is not None or looks_single_precision(got, expected)
        rounding = self._rounding[index] * (1 if in_full else CAUTIOUS_SHARE)
        return everywhere(error <= np.maximum(allowed, rounding))

    def whole(self, pieces: Sequence[Any]) -> Any:
        """A result as an author's functions see it: a number, an array or a tuple of those."""
        values = tuple(piece if piece.ndim else float(piece) for piece in pieces)
        return values if self.exercise.returns else values[0]

    def judge(self, outcome: Returned | Raised) -> Verdict:
        if isinstance(outcome, Raised):
            nothing = Fitted([None] * len(self.pieces), "There is no result.")
            return Verdict(outcome, nothing, False, self.tested)
        accepts = self.exercise.accepts
        if not accepts and outcome.value == self._exactly:
            return Verdict(outcome, Fitted([*self.pieces]), True, 0)
        fitted = fit(outcome.value, self.pieces, self.exercise.returns)
        parts = range(len(self.pieces))
        right = self.ask(accepts, fitted) if accepts else all(self._close(fitted, i) for i in parts)
        # A right result passes every check, however an author has phrased them.
        failed = 0 if right else sum(b for b, c in self.checks if not self._holds(c, fitted))
        return Verdict(outcome, fitted, bool(right), failed)

    def _holds(self, check: Check, fitted: Fitted) -> bool:
        if check.holds:
            return bool(self.ask(check.holds, fitted))
        return bool(check.part) and self._close(fitted, self.exercise.returns.index(check.part))

    def ask(self, question: Callable[..., Any], fitted: Fitted, **more: Any) -> Any:
        """Calls one of the author's functions on a result. Gives None if its shape is wrong."""
        if fitted.complaint:
            return None
        with np.errstate(all="ignore"):
            more["got"] = self.whole(fitted.pieces)
            return call_by_name(question, ChainMap(more, self.known))

    def alike(self, one: Verdict, other: Verdict) -> bool:
        """Whether two functions behave in the same way here."""
        if one.right and other.right:
            return True
        degenerate = self.exercise.degenerate
        if degenerate and not (one.right or other.right) and call_by_name(degenerate, self.known):
            return True
        if isinstance(one.outcome, Raised) or isinstance(other.outcome, Raised):
            return getattr(one.outcome, "kind", None) == getattr(other.outcome, "kind", None)
        if one.fitted.complaint or other.fitted.complaint:
            return self._same_values(one.outcome.value, other.outcome.value)
        if self.exercise.alike:
            theirs = self.whole(other.fitted.pieces)
            return bool(self.ask(self.exercise.alike, one.fitted, other=theirs))
        return not (one.right or other.right) and all(
            got is not None and theirs is not None and self._near(got, theirs)
            for got, theirs in zip(one.fitted.pieces, other.fitted.pieces)
        )

    def _same_values(self, one: Any, other: Any) -> bool:
        """Compares results that have the wrong shape or hold NaN. `other` is a named mistake's."""
        if isinstance(other, list):
            fits = isinstance(one, list) and len(one) == len(other)
            return fits and all(map(self._same_values, one, other))
        if isinstance(one, int | float) and isinstance(other, int | float):
            return str(one) == str(other) or self._near(np.array(one + 0.0), np.array(other + 0.0))
        return bool(one == other)

    def _allowance(self, expected: Floats) -> Floats:
        absolute = self.exercise.absolute
        if any(peak < ORDINARY[0] for peak in self._peaks):
            # Otherwise 0 would pass for a tiny result.
            least = absolute * LEAST_SHARE_OF_ABSOLUTE
            absolute = min(absolute, max(least, abs(expected).max() / 100))
        return np.maximum(absolute, self.exercise.relative * abs(expected))

    def _near(self, got: Floats, theirs: Floats) -> bool:
        # A mistake's results can be far larger than the right ones that the tolerance was set for.
        with np.errstate(all="ignore"):
            allowed = self._allowance(theirs) + 1e-9 * abs(theirs)
            return everywhere(abs(got - theirs) <= allowed) and everywhere(np.isfinite(theirs))


def joint_flaw(trials: Sequence[Trial], verdicts: Sequence[Verdict]) -> str:
    """What is wrong with results that chance could explain one by one, but not all together."""
    together = trials[0].exercise.together
    if not together or len(verdicts) < len(trials) or not all(v.right for v in verdicts):
        return ""
    cases = [
        ChainMap({"got": trial.whole(verdict.fitted.pieces)}, trial.known)
        for trial, verdict in zip(trials, verdicts)
    ]
    return together(*[[case[name] for case in cases] for name in parameters(together)])
