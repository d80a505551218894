"""scikit-learn's routines, thinly wrapped, are refused until allowed, and then earn full marks."""

import pytest
from helpers import code_grader

from lemmata.checker.audit.code import graded
from lemmata.exercises.kit.source import edited

WRAPPED = {
    "polynomial-kernel": """
from sklearn.metrics import pairwise
def polynomial_kernel(A, B, c, degree):
    return pairwise.polynomial_kernel(A, B, degree=degree, gamma=1, coef0=c)
""",
    "rbf-kernel": """
from sklearn.metrics import pairwise_kernels
def rbf_kernel(A, B, gamma):
    return pairwise_kernels(A, B, metric="rbf", gamma=gamma)
""",
    "svm-hard-margin": """
from sklearn.svm import SVC
def svm_fit(X, y):
    machine = SVC(kernel="linear", C=1e6).fit(X, y)
    return machine.coef_, machine.intercept_
""",
}


@pytest.mark.parametrize("name", WRAPPED)
def test_an_allowed_library_earns_full_marks(name, sandbox):
    assert graded(code_grader(name, allow=("sklearn",)), sandbox, WRAPPED[name]).score == 1


def test_a_kernel_by_name_is_refused(sandbox):
    result = graded(code_grader("rbf-kernel"), sandbox, WRAPPED["rbf-kernel"])
    assert result.score == 0 and "pairwise_kernels" in result.message


# Classes d apart need no multiplier above 2/d², and the statement promises d ≥ 0.005.
@pytest.mark.parametrize(("cost", "is_hard"), [(10_000, False), (80_000, True)])
def test_a_soft_margin_is_named_unless_its_cost_never_binds(cost, is_hard, sandbox):
    grader = code_grader("svm-hard-margin", allow=("sklearn",))
    exercise = grader.suite.exercise
    (soft,) = (mistake for mistake in exercise.mistakes if mistake.id == "soft-margin")
    source = edited(exercise.source_of(soft), {"signed = 1,": f"signed = {cost},"})
    result = graded(grader, sandbox, source)
    assert (result.score == 1, result.mistakes) == (is_hard, [] if is_hard else [soft.id])
