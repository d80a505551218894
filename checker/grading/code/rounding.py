"""Estimates how far single precision can take a right result from the expected one.

Rounding error follows the size of the terms that a result is made from, which may be far larger
than the result. That size shows in how much the result moves when the inputs are perturbed.
"""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np

from lemmata.exercises.kit import CodeExercise
from lemmata.exercises.kit.arguments import Case, fresh_arguments
from lemmata.reference.arrays import Floats
from lemmata.reference.time_limit import FAULTS, cpu_limit

# A coarse perturbation shows terms that cancel, and a fine one shows a steep slope.
COARSE, FINE = 2.0**-2, 2.0**-12
# The share of each movement that rounding may explain. Single precision rounds by 6e-8.
SHARES = {COARSE: 3e-4, FINE: 2e-2}
OF_THE_ENTRY, OF_THE_LARGEST_ENTRY = 1e-4, 2e-6
TRIES = 3


def single_precision_error(
    exercise: CodeExercise, case: Case, expected: Sequence[Floats]
) -> list[Floats]:
    """A generous bound for each entry of each part of the result."""
    errors = [
        OF_THE_ENTRY * abs(part) + OF_THE_LARGEST_ENTRY * abs(part).max() for part in expected
    ]
    for step, share in SHARES.items():
        for moved in _movements(exercise, case, expected, step):
            errors = [np.fmax(error, share * each) for error, each in zip(errors, moved)]
    return errors


def is_stable(exercise: CodeExercise, case: Case, expected: Sequence[Floats]) -> bool:
    """Whether the result hardly moves with the last digits of the inputs, as it would at a tie."""
    return all(
        each.max() <= 30 * FINE * abs(part).max()
        for moved in _movements(exercise, case, expected, FINE)
        for each, part in zip(moved, expected)
    )


def looks_single_precision(got: Floats, expected: Floats) -> bool:
    """Whether a float32 holds the result, other than because it is a count, which must be exact."""
    with np.errstate(over="ignore"):
        return bool(
            (got.astype(np.float32) == got).all() and ((got % 1).any() or (expected % 1).any())
        )


def _movements(
    exercise: CodeExercise, case: Case, expected: Sequence[Floats], step: float
) -> Iterator[list[Floats]]:
    """How far each part of the solution's result moves, on each try that gives a result."""
    rng = np.random.default_rng(0)
    for _ in range(TRIES):
        arguments = [_perturbed(value, step, rng) for value in fresh_arguments(case)]
        try:
            with warnings.catch_warnings(action="ignore"), cpu_limit(exercise.seconds):
                result = exercise.solution(*arguments)
                moved = [
                    abs(np.array(part, dtype=float).reshape(before.shape) - before)
                    for part, before in zip(result if exercise.returns else [result], expected)
                ]
        except FAULTS:  # a perturbed input need not be one that the statement allows
            continue
        if all(np.isfinite(each).all() for each in moved):
            yield moved


def _perturbed(value: object, step: float, rng: np.random.Generator) -> object:
    """Real numbers shrink by up to `step`, which keeps them in range. Zeros among them grow."""
    if isinstance(value, float):
        return value * (1 - step * rng.random())
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        change = step * rng.random(value.shape)
        return np.where(value, value * (1 - change), change * abs(value).max(initial=0))
    return value
