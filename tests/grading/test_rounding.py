"""What rounding may explain, in an author's exercise that declares nothing about it."""

import numpy as np
import pytest

from lemmata.checker.audit.planted import planted_faults
from lemmata.checker.grading.code.trial import Trial
from lemmata.checker.sandbox.messages import Returned
from lemmata.exercises.kit import CodeExercise, Scale, seeded


def total(x):
    return x.sum()


def halvings(x):
    best, count = np.inf, 0
    while x.max() > 1:
        x, count = x / 2, count + 1
    return min(best, count)


def exercise(solution=total, **options):
    inputs = seeded(lambda rng: {"x": rng.normal(size=3)})
    return CodeExercise(
        id="e", title="", statement="", solution=solution, inputs=inputs, examples=[], **options
    )


def is_right(x, result, **options):
    return Trial(exercise(**options), {"x": x}).judge(Returned(float(result))).right


CANCELLING = [1000.1, -1000.0]


def test_single_precision_is_right_where_large_terms_cancel():
    result = np.float32(CANCELLING).sum()
    assert abs(result - 0.1) > 1e-5
    assert is_right(CANCELLING, result)


@pytest.mark.parametrize("declared", [{"relative": 1e-9}, {"absolute": 1e-9}])
def test_unless_the_exercise_is_about_precision(declared):
    assert not is_right(CANCELLING, np.float32(CANCELLING).sum(), **declared)


def test_a_count_that_is_one_out_is_wrong():
    assert not is_right([20000.0, 30000.0], 50001)


def test_rounding_to_four_places_is_wrong():
    assert not is_right([0.12344, 1.0], 1.1234)


def test_zero_is_wrong_for_a_tiny_result_only_where_tiny_cases_are_declared():
    assert is_right([5e-7], 0)
    assert not is_right([5e-7], 0, scales=[Scale(x=1)])


def test_sentinels_and_caps_are_planted_inside_the_solution():
    looping = exercise(halvings)
    faults = dict(planted_faults(looping, [Trial(looping, {"x": [1.0]})]))
    assert {"`9999` for `np.inf`", "`np.maximum(x, 0)` for `x`"} <= set(faults)
    capped = {}
    exec(faults["`while x.max() > 1` capped at 100 rounds"], capped)
    assert [capped["halvings"](np.array([2.0**n])) for n in (5, 150)] == [5, 100]
