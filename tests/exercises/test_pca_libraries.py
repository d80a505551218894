"""A library's own routine gets full marks once it is allowed."""

from helpers import code_grader

from lemmata.checker.audit.code import graded

SOURCE = """
from sklearn.decomposition import PCA
def pca(X, k):
    model = PCA(k).fit(X)
    return model.components_, model.explained_variance_
"""


def test_scikit_learn_is_right_once_allowed(sandbox):
    assert graded(code_grader("pca", allow=("sklearn",)), sandbox, SOURCE).score == 1


def test_numpy_cov_is_right_once_allowed(sandbox):
    source = (
        "import numpy as np\ndef covariance_matrix(X):\n    return np.atleast_2d(np.cov(X.T))\n"
    )
    assert (
        graded(code_grader("covariance-matrix", allow=("numpy.cov",)), sandbox, source).score == 1
    )
    assert graded(code_grader("covariance-matrix"), sandbox, source).score == 0


def test_the_general_eigenvalue_solver_is_right(sandbox):
    source = """
import numpy as np
def pca(X, k):
    values, vectors = np.linalg.eig(np.atleast_2d(np.cov(X.T)))
    order = np.argsort(-values.real)[:k]
    return vectors.T[order], values[order]
"""
    assert graded(code_grader("pca"), sandbox, source).score == 1
