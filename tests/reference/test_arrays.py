"""The input checks that every topic shares."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from lemmata.reference import bayes, generalisation, neighbours, neurons, svm
from lemmata.reference.arrays import as_array, require_among

X = pd.DataFrame({"mass": [0.0, 1, 5, 7], "length": [9.0, 8, 1, 3]})
y = [-1, -1, 1, 1]
RBF = partial(svm.rbf_kernel, gamma=0.1)
MODELS = {
    "k-NN": lambda Q: neighbours.knn_predict(X, y, Q, 1),
    "naive Bayes": lambda Q: bayes.naive_bayes_predict(X, y, Q),
    "kernel SVM": lambda Q: svm.kernel_svm(X, y, RBF).predict(Q),
    "kernel perceptron": lambda Q: svm.kernel_perceptron(X, y, RBF).predict(Q),
    "test errors": lambda Q: generalisation.errors_by_size(X, y, Q, y, [2]),
}


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_queries_must_have_the_training_columns(model):
    with pytest.raises(ValueError, match="columns in the order"):
        model(X[["length", "mass"]])
    with pytest.raises(ValueError, match=r"has the columns \('mass', 'age'\)"):
        model(X.rename(columns={"length": "age"}))
    for unnamed in (X.to_numpy(), pd.DataFrame(X.to_numpy())):
        assert np.array_equal(model(unnamed), model(X))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: as_array([10**400], "x"), "x must be real numbers.*too large"),
        (lambda: require_among(np.array([3]), "labels", range(3)), "only 0, 1 and 2, but holds 3"),
        (lambda: neurons.threshold_network([[0]], []), "no layers"),
        (lambda: neurons.boolean_inputs(63), "the limit is 20"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
