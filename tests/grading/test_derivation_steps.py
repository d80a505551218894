"""What counts as a step of a derivation."""

import pytest
from helpers import typed_result

GOAL = "(m - f)^2 + s^2"


@pytest.mark.parametrize(
    ("chain", "status"),
    [
        (f"(2 (m - f)^2 + 2 s^2)/2 = {GOAL}", "correct"),
        (f"(m - f)^2 + s (m - f) + s^2 - s (m - f) = {GOAL}", "correct"),
        (f"{GOAL} = 1*({GOAL}) = s^2 + (m - f)^2 + 0", "wrong"),
    ],
)
def test_cancelling_is_a_step_and_respelling_is_not(chain, status):
    assert typed_result("error-decomposition", split=chain).parts[0].status == status
