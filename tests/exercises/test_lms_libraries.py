"""scikit-learn's stochastic descent is the LMS rule, and is refused unless it is allowed."""

from helpers import code_grader

from lemmata.checker.audit.code import graded

WRAPPED = """
from sklearn.linear_model import SGDRegressor

def lms(X, d, mu):
    model = SGDRegressor(
        penalty=None, fit_intercept=False, shuffle=False, learning_rate="constant", eta0=2 * mu
    )
    return model.partial_fit(X, d).coef_
"""


def test_scikit_learn_needs_permission(sandbox):
    assert "sklearn.linear_model" in graded(code_grader("lms"), sandbox, WRAPPED).message
    assert graded(code_grader("lms", allow=("sklearn",)), sandbox, WRAPPED).status == "correct"
