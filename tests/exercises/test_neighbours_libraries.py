"""A library's own routine gets full marks once it is allowed."""

from helpers import code_grader

from lemmata.checker.audit.code import graded

SOURCE = """
from sklearn.neighbors import KNeighborsClassifier
def knn_predict(X, y, Q, k):
    return KNeighborsClassifier(k).fit(X, y).predict(Q)
"""


def test_scikit_learn_is_right_once_allowed(sandbox):
    assert graded(code_grader("knn", allow=("sklearn",)), sandbox, SOURCE).score == 1


def test_cdist_is_right_once_allowed(sandbox):
    source = """
from scipy.spatial.distance import cdist
def distance_table(A, B, p):
    return cdist(A, B, "minkowski", p=p)
"""
    assert graded(code_grader("distance-table", allow=("scipy",)), sandbox, source).score == 1
    assert graded(code_grader("distance-table"), sandbox, source).score == 0
