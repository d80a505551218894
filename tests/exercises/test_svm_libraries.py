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


def test_a_soft_margin_is_named_whatever_its_cost(sandbox):
    grader = code_grader("svm-hard-margin", allow=("sklearn",))
    exercise = grader.suite.exercise
    (soft,) = (mistake for mistake in exercise.mistakes if mistake.id == "soft-margin")
    source = edited(exercise.source_of(soft), {"signed = 1,": "signed = 10_000,"})
    assert graded(grader, sandbox, source).mistakes == [soft.id]
