"""Audits a code exercise. Every program goes the way a student's does, through the sandbox."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from lemmata.checker.assignment.exercise_info import PRINTS_INSTEAD
from lemmata.checker.audit.findings import Findings
from lemmata.checker.audit.magnitudes import try_planted_faults
from lemmata.checker.audit.mutants import try_mutants
from lemmata.checker.audit.single_precision import in_single_precision
from lemmata.checker.grading.code.code_grader import CodeGrader
from lemmata.checker.grading.code.suite import Suite
from lemmata.checker.sandbox.messages import Returned
from lemmata.checker.sandbox.plain import plain
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.submissions import Finder, read
from lemmata.checker.submissions.model import Submission
from lemmata.exercises.kit import CodeExercise
from lemmata.exercises.kit.arguments import fresh_arguments
from lemmata.exercises.kit.source import standalone
from lemmata.reports.record import ExerciseResult

Submit = Callable[[str], ExerciseResult]


def audit_code(
    exercise: CodeExercise, seeds: Sequence[int], thorough: bool, findings: Findings
) -> None:
    findings.require(exercise.examples, "the statement has no example")
    findings.require(exercise.full_statement.strip(), "there is no statement")
    with closing(Sandbox("where possible")) as sandbox:
        for seed in seeds:
            suite = Suite.drawn(exercise, f"audit {seed}")
            for weakness in suite.weaknesses():
                findings.require(False, weakness)
            submit = partial(graded, CodeGrader(suite, 1, []), sandbox)
            _right_earns_all(suite, submit, findings)
            _single_precision_is_right(exercise, submit, findings)
            _nothing_earns_nothing(suite, submit, findings)
            _mistakes_are_named(exercise, submit, findings, with_endless=seed == seeds[0])
        # Which gaps are found depends on the cases, and the verdict should not depend on the seed.
        try_planted_faults(Suite.drawn(exercise, "planted faults"), sandbox, findings)
        if thorough:
            try_mutants(suite, sandbox, findings)
    right, wrong = 1 + len(exercise.alternatives), len(exercise.mistakes)
    findings.summary = f"{right} right and {wrong} wrong solutions on {len(suite.trials)} cases"


def graded(grader: CodeGrader, sandbox: Sandbox, source: str) -> ExerciseResult:
    """Grades a source text as a student's script."""
    finder = Finder(read(Submission("audit", {"solution.py": source.encode()})))
    return grader.grade(finder, finder.find(grader.suite.exercise.function), sandbox)


def _right_earns_all(suite: Suite, submit: Submit, findings: Findings) -> None:
    exercise = suite.exercise
    for function in (exercise.solution, *exercise.alternatives):
        result = submit(standalone(function, exercise.function))
        findings.require(result.status == "correct", f"{function.__name__} {_as_marked(result)}")
    if not exercise.reference:
        return
    for trial in suite.trials:
        outcome = Returned(plain(exercise.reference(*fresh_arguments(trial.case))))
        if not trial.judge(outcome).right:
            findings.require(False, f"the reference gives {outcome.value} on {trial.case}")
            break


def _single_precision_is_right(exercise: CodeExercise, submit: Submit, findings: Findings) -> None:
    if exercise.about_precision:
        return
    result = submit(in_single_precision(exercise.source, exercise.function))
    if result.status != "correct":
        findings.shortfall(
            f"in single precision, the solution {_as_marked(result)}. Change such cases, allow "
            "for `rounding`, or declare an exercise about precision with a `relative` below 1e-6",
            is_problem=exercise.scales is not None,
        )


def _as_marked(result: ExerciseResult) -> str:
    example = result.counterexample
    where = f" {example.call} gives {example.got}, not {example.expected}" if example else ""
    return f"is marked {result.status}: {result.message}{where}"


def _nothing_earns_nothing(suite: Suite, submit: Submit, findings: Findings) -> None:
    name = suite.exercise.function
    shown = {
        repr(plain(list(trial.case.values()))): plain(trial.known["expected"])
        for trial in suite.trials
        if suite.is_example(trial)
    }
    memorised = (
        f"import numpy as np\nSHOWN = {shown!r}\ndef {name}(*given):\n"
        "    key = repr([np.asarray(each).tolist() for each in given])\n"
        "    return SHOWN.get(key, next(iter(SHOWN.values())))\n"
    )
    for what, source in (
        ("the starter", suite.exercise.starter),
        ("a memorised example", memorised),
    ):
        findings.require(submit(source).score == 0, f"{what} earns marks")
    printing = f"{suite.exercise.source}\n_right = {name}\ndef {name}(*a):\n    print(_right(*a))\n"
    findings.require(
        submit(printing).mistakes == [PRINTS_INSTEAD.id], "printing the result is not recognised"
    )


def _mistakes_are_named(
    exercise: CodeExercise, submit: Submit, findings: Findings, with_endless: bool
) -> None:
    for mistake in exercise.mistakes:
        # An endless loop takes seconds to stop, and under any seed stops in the same way.
        if with_endless or not mistake.endless:
            result = submit(exercise.source_of(mistake))
            findings.require(result.score < 1, f"{mistake.id} gets full marks")
            findings.require(
                result.score == 1 or result.mistakes == [mistake.id],
                f"{mistake.id} is recognised as {result.mistakes or 'nothing'}: {result.message}",
            )
