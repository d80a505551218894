"""Sentinels, caps and clips lose marks, while rounding and single precision lose none."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import code_grader

from lemmata.checker.audit.code import graded
from lemmata.checker.grading.code.suite import Suite
from lemmata.exercises.bank import bank_files, from_bank
from lemmata.exercises.kit import CodeExercise

TEXT = (Path(__file__).parent / "unusual_sizes.txt").read_text()
PROGRAMS = {
    f"{exercise} {name}": (label, exercise, f"import numpy as np\n{source}")
    for label, exercise, name, source in re.findall(
        r"^### (\w+) (\S+) (\S+)\n(.*?)(?=^### |\Z)", TEXT, re.S | re.M
    )
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_model_labelled_program_gets_its_verdict(name, sandbox):
    label, exercise, source = PROGRAMS[name]
    result = graded(code_grader(exercise), sandbox, source)
    expected = {"right": "correct", "wrong": "wrong"}[label]
    assert result.status == expected, result.counterexample


def test_a_fault_on_extreme_cases_costs_only_the_last_property(sandbox):
    _, exercise, source = PROGRAMS["ridge-regression penalty-clipped"]
    result = graded(code_grader(exercise), sandbox, source)
    assert [credit.score > 0 for credit in result.credits] == [True, True, False]
    assert len(result.counterexample.call) < 150


def test_an_ordinary_failing_input_is_shown_before_an_extreme_one(sandbox):
    grader = code_grader("gaussian-mle")
    result = graded(grader, sandbox, "def gaussian_mle(x):\n    return x.mean(), 2 * x.var()\n")
    assert "." not in result.counterexample.call.replace(".0", "").removeprefix("gaussian_mle(np.")


def test_extreme_cases_reach_both_ends_with_both_signs_under_any_seed():
    exercise = from_bank("max-pool")
    one, other = (
        [trial.case for trial in Suite.drawn(exercise, seed).trials if trial.extreme]
        for seed in ("one", "other")
    )
    assert one == other
    pixels = np.concatenate([np.ravel(case["image"]) for case in one])
    for side in (pixels[pixels > 0], -pixels[pixels < 0]):
        assert side.min() < 3e-4
        assert side.max() > 1e6


def test_every_code_exercise_of_the_bank_declares_its_scales():
    exercises = [each for each in map(from_bank, bank_files()) if isinstance(each, CodeExercise)]
    assert [each.id for each in exercises if each.scales is None] == []
    assert {each.id for each in exercises if each.about_precision} == {"sigmoid", "sigmoid-slope"}
