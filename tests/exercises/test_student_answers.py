"""Answers that students give: natural ones earn their marks, and lazy ones do not."""

import pytest
from helpers import typed_result

from lemmata.exercises.bank import from_bank

EXPANDED = "8α² - α(20α + b - 1) + α(4α + b + 1)"


@pytest.mark.parametrize(
    ("exercise", "part", "text", "right"),
    [
        ("xor-no-line", "total", "(b + w1) + (b + w2) > 0", True),
        ("xor-no-line", "total", "2b + w1 + w2 <= 0", False),
        ("svm-dual", "dual", f"{EXPANDED} = 2α(1 - 4α)", True),
        ("svm-dual", "dual", f"{EXPANDED} = α(2 - 8α)", True),
        ("svm-dual", "dual", f"{EXPANDED} = α(8α - (20α + b - 1) + (4α + b + 1))", False),
    ],
)
def test_another_form_of_an_answer(exercise, part, text, right):
    assert (typed_result(exercise, **{part: text}).score > 0) == right


@pytest.mark.parametrize(
    ("exercise", "part", "guesses"),
    [
        ("rbf-inseparable", "sample", ["0, 1", "0, -1", "1, 1", "1, -1"]),
        ("stochastic-climb", "start", ["0", "1"]),
        ("hopfield-when-to-stop", "state", ["1, 1, 1, 1, 1"]),
        ("hopfield-crosstalk", "others", [[[1] * 6] * 2]),
    ],
)
def test_no_variant_rewards_the_first_guess(exercise, part, guesses):
    for variant in range(len(from_bank(exercise).variants)):
        for guess in guesses:
            result = typed_result(exercise, variant, **{part: guess})
            assert [p.status for p in result.parts if p.name == part] == ["wrong"]


def test_no_statement_shows_a_network_for_xor():
    for numbers in from_bank("network-by-hand").variants:
        hidden = [numbers["first"], numbers["second"]]
        assert typed_result("xor-network", hidden=hidden, output=numbers["output"]).score < 1
