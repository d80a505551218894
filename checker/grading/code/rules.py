"""Finds which of an exercise's rules a run broke, and which checks that costs."""

from collections.abc import Iterator, Sequence

from lemmata.checker.grading.code.trial import Verdict
from lemmata.checker.sandbox.messages import Breach, Returned
from lemmata.exercises.kit import CodeExercise


def breaches(exercise: CodeExercise, verdicts: Sequence[Verdict]) -> Iterator[Breach]:
    """The first breach of each rule that was broken."""
    calls = [verdict.outcome for verdict in verdicts if isinstance(verdict.outcome, Returned)]
    for index, rule in enumerate(exercise.all_rules):
        found = [breach for call in calls for breach in call.breaches if breach.rule == index]
        if rule.kind == "exact shapes":
            found = [Breach(index, v.match.reshaped) for v in verdicts if v.match.reshaped]
        elif rule.kind == "must call" and len(found) < len(calls):
            found = []  # a special case may return early, without the call
        yield from found[:1]


def cost(exercise: CodeExercise, breach: Breach) -> int:
    """A bit for each check that the breach fails: all of them, for a rule of the whole exercise."""
    rule = exercise.all_rules[breach.rule]
    checks = enumerate(exercise.all_checks)
    return sum(1 << index for index, check in checks if rule in (check.rule, *exercise.rules))
