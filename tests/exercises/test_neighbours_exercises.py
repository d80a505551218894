"""What the audit cannot show of the exercises on neighbours."""

from itertools import combinations
from statistics import multimode

import numpy as np
import pytest
from helpers import typed_result

from lemmata.exercises.neighbours._votes import possible_winners


def test_possible_winners_are_those_of_some_choice_of_voters():
    rng = np.random.default_rng(0)
    for _ in range(200):
        (distances, y), k = rng.integers(3, size=(2, 6)), rng.integers(1, 7)
        last = np.sort(distances)[k - 1]
        sure, optional = y[distances < last].tolist(), y[distances == last].tolist()
        winners = {
            label
            for count in range(k - len(sure), len(optional) + 1)
            for chosen in combinations(optional, count)
            for label in multimode([*sure, *chosen])
        }
        assert possible_winners(distances[None], y, k) == [winners]


@pytest.mark.parametrize(
    "first", ["1 - (1-r)^2 - 2(r/2)^2", "2r(1-r) + r^2/2", "r(1-r) + r(1-r/2)"]
)
def test_any_way_of_counting_disagreements_is_a_step(first):
    assert typed_result("cover-hart", error=f"{first}\n  2r - 1.5r^2", value="0.34").score == 1
