"""A library's own routine gets full marks once it is allowed."""

from helpers import code_grader

from lemmata.checker.audit.code import graded

SOURCE = """
from sklearn.naive_bayes import GaussianNB
def naive_bayes_predict(X, y, Q):
    return GaussianNB().fit(X, y).predict(Q)
"""


def test_scikit_learn_is_right_once_allowed(sandbox):
    assert graded(code_grader("naive-bayes", allow=("sklearn",)), sandbox, SOURCE).score == 1
