"""scikit-learn's perceptron is the ±1 rule, and is refused unless it is allowed."""

import pytest
from helpers import code_grader

from lemmata.checker.audit.code import graded

SIGNED = """
import numpy as np
from sklearn.linear_model import Perceptron

def perceptron_signed(X, y, max_epochs):
    model = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=max_epochs)
    # Rows of zeros change no weight, and show it both labels.
    return model.fit(np.vstack([X, np.zeros((2, X.shape[1]))]), [*y, 1, -1]).coef_
"""


@pytest.mark.parametrize(("allow", "score"), [((), 0), (("sklearn",), 1)])
def test_the_perceptron_needs_permission(allow, score, sandbox):
    assert graded(code_grader("perceptron-signed", allow=allow), sandbox, SIGNED).score == score
