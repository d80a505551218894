"""Chooses the cases with very small and very large numbers that an exercise's `scales` ask for."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product

import numpy as np

from lemmata.checker.grading.code.rounding import is_stable
from lemmata.checker.grading.code.trial import Trial
from lemmata.checker.sandbox.messages import Returned
from lemmata.exercises.kit import CodeExercise, Scale
from lemmata.exercises.kit.arguments import Case, size
from lemmata.exercises.kit.common import call_by_name

EXTREME_CASES = 16  # shared among the scales
CANDIDATES = 60
LARGEST_RESULT = 1e30  # single precision ends at 3e38


def extreme_trials(exercise: CodeExercise) -> list[Trial]:
    """Like the edges, these are the same under every seed, so that no mark hangs on the draw."""
    if not exercise.scales:
        return []
    candidates = sorted(exercise.draw(0, CANDIDATES), key=size)
    # The smallest are too plain to show most faults, and the largest too long to read.
    candidates = candidates[CANDIDATES // 3 :] + candidates[: CANDIDATES // 3]
    candidates.sort(key=_has_long_decimals)
    chosen = []
    with warnings.catch_warnings(action="ignore"):
        for scale in exercise.scales:
            count = max(EXTREME_CASES // len(exercise.scales), len(scale.magnitudes))
            unused = list(candidates)
            for magnitude, side in islice(cycle(product(scale.magnitudes, (1, -1))), count):
                if found := _best(exercise, scale, magnitude, side, unused):
                    unused.remove(found[0])
                    chosen.append(found[1])
    return chosen


def _has_long_decimals(case: Case) -> bool:
    """Whole numbers and eighths stay exact in single precision, and read best once scaled."""
    return any(
        (np.array(value) * 8 % 1).any() for value in case.values() if isinstance(value, list)
    )


def _best(
    exercise: CodeExercise, scale: Scale, magnitude: float, side: int, cases: Sequence[Case]
) -> tuple[Case, Trial] | None:
    """A case and its fair scaled copy: if possible one that a limit on that side would spoil."""

    def fair_copies(must_expose: bool) -> Iterator[tuple[Case, Trial]]:
        for case in cases:
            scaled = scale.applied(case, magnitude)
            limited = scaled | {scale.leader: _limited(scaled[scale.leader], magnitude, side)}
            if must_expose and limited == scaled:
                continue
            try:
                trial = Trial(exercise, scaled)
            except (ArithmeticError, ValueError):  # the solution overflows
                continue
            if (not must_expose or _is_spoilt(trial, limited)) and _is_fair(trial, scale):
                yield case, trial

    return next(fair_copies(must_expose=True), None) or next(fair_copies(must_expose=False), None)


def _limited(value: object, magnitude: float, side: int) -> object:
    """A large value clipped from above or below, or a small one raised to a floor or set to 0."""
    x = np.asarray(value)
    if magnitude > 1:
        return (side * np.minimum(side * x, 0.96 * magnitude)).tolist()
    if side > 0:
        return np.where(x > 0, np.maximum(x, 1e-3), x).tolist()
    return np.where(abs(x) < 1e-3, 0.0, x).tolist()


def _is_spoilt(trial: Trial, limited: Case) -> bool:
    try:
        result = trial.exercise.expected_result(limited)
    except (ArithmeticError, ValueError):
        return True
    return not trial.judge(Returned(result)).right


def _is_fair(trial: Trial, scale: Scale) -> bool:
    """Whether the case is extreme, yet rounding cannot lead a right program astray on it."""
    exercise = trial.exercise
    return (
        trial.extreme
        and (not scale.when or bool(call_by_name(scale.when, trial.known)))
        and all(abs(part).max() < LARGEST_RESULT for part in trial.pieces)
        and (bool(exercise.accepts) or is_stable(exercise, trial.case, trial.expected))
    )
