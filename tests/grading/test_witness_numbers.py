"""A witness is judged by its value, however that is written."""

from itertools import cycle

import pytest
import sympy as sp
from helpers import typed_result

from lemmata.exercises.bank import bank_files, from_bank
from lemmata.exercises.kit import TypedExercise


@pytest.mark.parametrize(
    ("exercise", "part", "text", "status"),
    [
        ("and-gate-any", "weights", "ln(6) - ln(2) - ln(3), 1, 1", "wrong"),
        ("and-gate-any", "weights", "-exp(-900), exp(-900), exp(-900)", "correct"),
        ("knn-odd-k", "votes", "3, 3, (sqrt(2) + 1)(sqrt(2) - 1)", "correct"),
        ("knn-odd-k", "votes", "3, 3, 1 + exp(-900)", "wrong"),
    ],
)
def test_a_whole_number_in_disguise(exercise, part, text, status):
    result = typed_result(exercise, **{part: text})
    assert [p.status for p in result.parts if p.name == part] == [status]


def witnesses():
    typed = (each for each in map(from_bank, bank_files()) if isinstance(each, TypedExercise))
    return [each.id for each in typed if any(p.kind == "witness" for p in each.ask().parts)]


@pytest.mark.parametrize("exercise", witnesses())
@pytest.mark.parametrize(
    "spellings",
    [
        ["1", "(sin(1)^2 + cos(1)^2)"],
        ["ln(6)", "(ln(2) + ln(3))"],
        ["sqrt(3 + 2 sqrt(2))", "(1 + sqrt(2))"],
    ],
)
def test_two_spellings_of_a_factor_are_as_good_as_one(exercise, spellings):
    question = from_bank(exercise).ask()

    def statuses(answers, factors):
        typed = {}
        for part in (part for part in question.parts if part.kind == "witness"):
            rows = sp.Matrix([answers.get(part.name, part.expected)]).tolist()
            scaled = [", ".join(f"({entry})*{next(factors)}" for entry in row) for row in rows]
            typed[part.name] = f"[[{'], ['.join(scaled)}]]"
        return [p.status for p in typed_result(exercise, **typed).parts if p.name in typed]

    for answers in [{}, *(mistake.forms[0] for mistake in question.mistakes)]:
        plainly = statuses(answers, cycle(spellings[:1]))
        assert statuses(answers, cycle(spellings)) == plainly
        assert {*plainly} <= {"correct", "wrong"}


def test_a_number_that_cannot_be_estimated_is_unreadable():
    assert typed_result("and-gate-any", weights="asec(atanh(1e-30)), 1, 1").status == "unreadable"
