"""A library's own routine is refused by default, and earns full marks once it is allowed."""

import pytest
from helpers import code_grader

from lemmata.checker.audit.code import graded

WRAPPED = [
    ("softmax", "scipy", "import scipy\ndef softmax(Z):\n    return scipy.special.softmax(Z, 1)"),
    ("sigmoid", "scipy", "from scipy.special import expit as sigmoid"),
]


@pytest.mark.parametrize(("name", "library", "source"), WRAPPED)
def test_a_library_routine_needs_permission(name, library, source, sandbox):
    assert graded(code_grader(name), sandbox, source).score == 0
    assert graded(code_grader(name, allow=(library,)), sandbox, source).status == "correct"


def test_backprop_may_borrow_a_sigmoid(sandbox):
    source = """
import numpy as np
from scipy.special import expit

def backprop(W1, b1, W2, b2, x, t):
    h = expit(W1 @ x + b1)
    y = expit(W2 @ h + b2)
    top = (y - t) * (y - y**2)
    below = top @ W2 * (h - h**2)
    return below[:, None] * x, below, top[:, None] * h, top
"""
    assert graded(code_grader("backprop"), sandbox, source).status == "correct"
