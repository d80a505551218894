"""What the audit cannot show of the typed exercises on PCA and k-means."""

import pytest
from helpers import typed_result

from lemmata.exercises.bank import from_bank


@pytest.mark.parametrize("variant", [0, 3, 19])
def test_the_cost_of_pairing_the_long_sides_is_named(variant):
    # Each of the four corners is half a width from its centre.
    cost = from_bank("kmeans-stuck").variants[variant]["width"] ** 2
    assert typed_result("kmeans-stuck", variant, best=str(cost)).mistakes == ["long-sides-paired"]
