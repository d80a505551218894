"""Backpropagation as a library: outside oracles, data frames and bad input."""

import numpy as np
import pandas as pd
import pytest
from scipy import special
from sklearn.metrics import log_loss

from lemmata.reference import backprop, data
from lemmata.reference.backprop import Layer

LINE = [Layer([[1, 2]], [0], "identity")]


def test_activations_agree_with_scipy_and_never_warn():
    Z = np.random.default_rng(0).normal(size=(6, 4)) * np.logspace(-2, 4, 6)[:, None]
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        np.testing.assert_allclose(backprop.sigmoid(Z), special.expit(Z), rtol=1e-14, atol=1e-300)
        np.testing.assert_allclose(backprop.softmax(Z), special.softmax(Z, axis=1), atol=1e-15)
        assert backprop.sigmoid([-1.7e308, 1.7e308]).tolist() == [0, 1]
        assert backprop.tanh_derivative([-1.7e308, 1.7e308]).tolist() == [0, 0]


def test_cross_entropy_agrees_with_scikit_learn():
    Z, labels = np.random.default_rng(0).normal(size=(6, 3)), [0, 1, 2, 2, 1, 0]
    expected = log_loss(labels, special.softmax(Z, axis=1))
    assert backprop.cross_entropy(Z, np.eye(3)[labels]).value == pytest.approx(expected)


def test_a_network_learns_iris_from_data_frames_and_changes_no_argument():
    iris, rng = data.iris(), np.random.default_rng(0)
    X, T = pd.DataFrame(iris.X - iris.X.mean(axis=0)), pd.get_dummies(iris.y)
    start = backprop.random_network([4, 8, 3], rng, hidden="tanh", output="identity")
    before = repr(start)
    network, _ = backprop.train(start, X, T, 0.1, 30, loss="cross_entropy", batch_size=10, rng=rng)
    assert np.mean(backprop.predict(network, X).argmax(axis=1) == iris.y) > 0.9
    assert repr(start) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: backprop.sigmoid([0, np.nan]), "z holds nan"),
        (lambda: backprop.softmax([]), "a score for each class"),
        (lambda: backprop.softmax(3), "a score for each class"),
        (lambda: Layer([[1]], [0], "step"), "activation must be one of"),
        (lambda: Layer([[1]], [0, 0]), "b must have 1 entry"),
        (lambda: backprop.predict([], [[1]]), "no layers"),
        (lambda: backprop.predict(LINE * 2, [[1, 2]]), "layer 2 takes 2 inputs, but is given 1"),
        (lambda: backprop.random_network([3], np.random.default_rng(0)), "at least one layer"),
        (lambda: backprop.gradients(LINE, [[1, 2]], [[1]], "hinge"), "loss must be one of"),
        (lambda: backprop.gradients(LINE, [[1, 2]], [[1, 0]]), "the outputs' shape"),
        (lambda: backprop.gradients([Layer([[1]], [0])], [[1]], [[1]], "cross_entropy"), "raw"),
        (lambda: backprop.cross_entropy([[0, 0]], [[1, 1]]), "sum to 1"),
        (lambda: backprop.binary_cross_entropy([[0]], [[-1]]), "probabilities"),
        (lambda: backprop.binary_cross_entropy([[0]], [[2]]), "probabilities"),
        (lambda: backprop.backprop([[1]], [0], [[1, 1]], [0], [1], [1]), "W2 must have 1 column"),
        (lambda: backprop.train(LINE, [[1, 2]], [[1], [2]], 0.1, 1), "a row for each"),
        (lambda: backprop.train(LINE, [[1, 2]], [[1]], -1, 1), "eta must be positive"),
        (lambda: backprop.train(LINE, [[1, 2]], [[1]], 10, 1000), "diverged"),
        (lambda: backprop.sigmoid_staircase(np.sin, 1, 1, 3), "high − low must be positive"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
