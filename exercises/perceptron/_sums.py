"""Keeps tiny cases fair to code that rounds its sums before it compares them with 0."""

from collections.abc import Iterable
from typing import Any


def survive_rounding(steps: Iterable[Any]) -> bool:
    """Whether no sum but 0 itself is 0 to six decimal places."""
    return not any(0 < abs(step.total) < 2e-6 for step in steps)
