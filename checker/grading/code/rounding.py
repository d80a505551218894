"""Estimates how far single precision can take a right result from the expected one.

Rounding error follows the size of the terms that a result is made from, which may be far larger
than the result. That size shows in how much the result moves when the inputs are perturbed.
"""

import operator
import warnings
from collections.abc import Iterator

import numpy as np

from lemmata import values
from lemmata.exercises.kit import CodeExercise
from lemmata.exercises.kit.arguments import Case, fresh_arguments
from lemmata.reference.arrays import Floats
from lemmata.reference.time_limit import FAULTS, cpu_limit
from lemmata.values import Expected

# A coarse perturbation shows terms that cancel, and a fine one shows a steep slope.
COARSE, FINE = 2.0**-2, 2.0**-12
# The share of each movement that rounding may explain. Single precision rounds by 6e-8.
SHARES = {COARSE: 3e-4, FINE: 2e-2}
OF_THE_ENTRY, OF_THE_LARGEST_ENTRY = 1e-4, 2e-6
TRIES = 3


def single_precision_error(exercise: CodeExercise, case: Case, expected: Expected) -> list[Floats]:
    """A generous bound for each entry of each part of the result."""
    sizes = [abs(piece.numbers) for piece in expected.pieces]
    errors = [OF_THE_ENTRY * size + OF_THE_LARGEST_ENTRY * size.max() for size in sizes]
    for step, share in SHARES.items():
        for moved in _movements(exercise, case, expected, step):
            errors = [np.fmax(error, share * each) for error, each in zip(errors, moved)]
    return errors


def is_stable(exercise: CodeExercise, case: Case, expected: Expected) -> bool:
    """Whether the result hardly moves with the last digits of the inputs, as it would at a tie."""
    return all(
        each.max() <= 30 * FINE * abs(piece.numbers).max()
        for moved in _movements(exercise, case, expected, FINE)
        for each, piece in zip(moved, expected.pieces)
    )


def looks_single_precision(got: Floats, expected: Floats) -> bool:
    """Whether a float32 holds the result, other than because it is a count, which must be exact."""
    with np.errstate(over="ignore"):
        return bool(
            (got.astype(np.float32) == got).all() and ((got % 1).any() or (expected % 1).any())
        )


def _movements(
    exercise: CodeExercise, case: Case, expected: Expected, step: float
) -> Iterator[list[Floats]]:
    """How far each part of the solution's result moves, on each try that gives a result."""
    rng = np.random.default_rng(0)
    for _ in range(TRIES):
        given = fresh_arguments(exercise.caller.passed(case))
        arguments = [_perturbed(value, step, rng) for value in given]
        if all(map(operator.is_, arguments, given)):
            return
        try:
            with warnings.catch_warnings(action="ignore"), cpu_limit(exercise.seconds):
                match = expected.match(values.send(exercise.call(exercise.definitions, arguments)))
        except FAULTS:  # a perturbed input need not be one that the statement allows
            continue
        pairs = zip(match.pieces, expected.pieces)
        if not match.complaint:
            yield [abs(now - before.numbers) for now, before in pairs if now is not None]


def _perturbed(value: object, step: float, rng: np.random.Generator) -> object:
    """Real numbers shrink by up to `step`, which keeps them in range. Zeros among them grow."""
    if isinstance(value, float):
        return value * (1 - step * rng.random())
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        change = step * rng.random(value.shape)
        return np.where(value, value * (1 - change), change * abs(value).max(initial=0))
    return value
