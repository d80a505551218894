"""Tries code for a private exercise on the only cases that the hand-out has: its examples.

What passes is `review`, since its mark is not known. Nothing here earns a score.
"""

from msgspec.structs import replace

from lemmata.checker.grading.code import messages
from lemmata.checker.grading.code.suite import Suite
from lemmata.checker.student.private_exercises import PrivateCodeExercise
from lemmata.reports.markup.text import counted
from lemmata.reports.record import ExerciseResult


def examples_of(exercise: PrivateCodeExercise) -> Suite:
    """A suite of the statement's examples."""
    examples = exercise.published.examples
    suite = Suite(exercise, [{"example": number} for number in range(len(examples))])
    # Put in afterwards: a case may hold source, which must be evaluated only in the sandbox.
    for trial, example in zip(suite.trials, examples):
        trial.case = example.case
    return suite


def unmarked_code(exercise: PrivateCodeExercise, result: ExerciseResult) -> ExerciseResult:
    name, examples = exercise.function, counted(len(exercise.published.examples), "example")
    result = replace(result, score=0, credits=[])
    if result.status == "correct":
        message = f"{name} passes the statement's {examples}."
        if not exercise.published.one_right_result:
            message = (
                f"{name} runs on the statement's {examples} and returns the right shape. "
                "Several results are right, so the values were not compared."
            )
        return replace(result, status="review", message=message)
    if result.status == "review":  # a library is missing, or two files disagree
        return replace(result, status="error")
    if result.reason == "wrong value":
        result.message = messages.wrong_value(name, "an example in the statement").message
    return result
