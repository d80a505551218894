"""scikit-learn's own routines are refused by default, and earn full marks once allowed."""

import pytest
from helpers import code_grader

from lemmata.checker.audit.code import graded

RIDGE = """
from sklearn.linear_model import ridge_regression

def ridge_weights(X, y, penalty):
    return ridge_regression(X, y, penalty)
"""


@pytest.mark.parametrize(("allow", "score"), [((), 0), (("sklearn",), 1)])
def test_ridge_needs_permission(allow, score, sandbox):
    assert graded(code_grader("ridge-regression", allow=allow), sandbox, RIDGE).score == score
