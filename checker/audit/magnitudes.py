"""Checks that an exercise's cases expose sentinels, caps and clips, and says which edge to add."""

import contextlib
import warnings
from collections.abc import Iterator

from lemmata.checker.audit.findings import Findings
from lemmata.checker.audit.planted import CAP, is_count, is_real, planted_faults
from lemmata.checker.grading.code.suite import Suite
from lemmata.checker.grading.code.trial import Trial
from lemmata.checker.grading.code.wrong_solutions import Program
from lemmata.exercises.kit import Case, Scale
from lemmata.exercises.kit.scales import HUGE, TINY
from lemmata.reference.time_limit import FAULTS, cpu_limit

PROBED_CASES = 24


def try_planted_faults(suite: Suite, findings: Findings) -> None:
    """A fault with full marks meets wider cases, which tell a gap from a harmless change.

    Only an author who has declared `scales` has said which arguments may grow. For any other, a
    wider case may break the statement, so a gap is advice.
    """
    exercise = suite.exercise
    probes = sorted(_probes(suite), key=lambda trial: trial.size)
    suggested: list[Trial] = []
    for fault in planted_faults(exercise, suite.cases):
        program = Program(exercise, fault.source)
        if program.caught_by(suite.trials) or any(_exposes(each, program) for each in suggested):
            continue
        if exposing := next((trial for trial in probes if _exposes(trial, program)), None):
            suggested.append(exposing)
            gap = (
                f"the solution keeps full marks with {fault.description}: add the edge "
                f"{exposing.case} or a Scale, or list what the statement limits in `bounded`"
            )
            findings.shortfall(gap, is_problem=exercise.scales is not None)


def _exposes(trial: Trial, program: Program) -> bool:
    with contextlib.suppress(*FAULTS), warnings.catch_warnings(action="ignore"):
        return not program.verdict(trial).right
    return False


def _probes(suite: Suite) -> Iterator[Trial]:
    """The widened cases on which the solution still gives a result that the exercise accepts."""
    exercise = suite.exercise
    solution = Program(exercise, exercise.source)
    for case in _widened(suite):
        with contextlib.suppress(*FAULTS), warnings.catch_warnings(action="ignore"):
            with cpu_limit(exercise.seconds):
                trial = Trial(exercise, case)
            if solution.verdict(trial).right:
                yield trial


def _widened(suite: Suite) -> Iterator[Case]:
    """Ordinary cases with one argument at a time made tiny or huge, or one count made long."""
    ordinary = [trial.case for trial in suite.trials if not trial.extreme]
    chosen = ordinary[:: max(len(ordinary) // PROBED_CASES, 1)]
    for name in ordinary[0]:
        if name in suite.exercise.bounded:
            continue
        if is_count(name, ordinary):
            yield from (case | {name: CAP + CAP // 2} for case in chosen)
        elif is_real(name, ordinary):
            scale = Scale(only=None, when=None, **{name: 1})
            yield from (scale.applied(case, size) for case in chosen for size in (TINY, HUGE))
