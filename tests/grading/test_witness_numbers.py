"""A witness is judged by its value, however that is written."""

import pytest
from helpers import typed_result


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
