"""The perceptron as a library: bad input, data frames and scikit-learn's opinion."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Perceptron

from lemmata.reference import data, perceptron

X, AND, XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1], [0, 1, 1, 0]


@pytest.mark.parametrize("epochs", [1, 3, 20])
def test_agrees_with_scikit_learn(epochs):
    rng = np.random.default_rng(epochs)
    rows, y = rng.integers(-5, 6, (60, 4)).astype(float), rng.choice([-1, 1], 60)
    theirs = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=epochs).fit(rows, y)
    assert perceptron.perceptron_signed(rows, y, epochs).tolist() == theirs.coef_[0].tolist()


def test_agrees_with_scikit_learn_on_iris_with_a_bias():
    iris = data.iris()
    setosa = iris.y == 0
    theirs = Perceptron(shuffle=False, tol=None, max_iter=50, eta0=0.5).fit(iris.X, setosa)
    ours = perceptron.train(iris.X, setosa, eta=0.5, tie="mistake")
    np.testing.assert_allclose(ours.weights, np.r_[theirs.intercept_, theirs.coef_[0]])


@pytest.mark.parametrize("exact", [False, True])
def test_takes_data_frames(exact):
    frame = pd.DataFrame({"a": [False, False, True, True], "b": [0, 1, 0, 1.0]}, index=list("wxyz"))
    run = perceptron.train(frame, frame.a & (frame.b == 1), exact=exact)
    assert run.weights.tolist() == [-2, 2, 1]


def test_exact_runs_keep_fractions_that_no_float_holds():
    run = perceptron.train([[Fraction(1, 3)]], [1], eta=Fraction(1, 7), exact=True)
    assert run.weights.tolist() == [Fraction(1, 7), Fraction(1, 21)]


def test_arguments_are_neither_changed_nor_kept():
    rows, w0 = np.array(X, dtype=float), np.zeros(3)
    run = perceptron.train(rows, AND, w0, trace=True)
    perceptron.widest_direction(rows[1:], [1, 1, 1])
    assert rows.tolist() == X and not w0.any()
    w0[:] = 9
    assert not run.steps[0].weights.any()


def test_a_cycle_is_not_walked_round():
    weights, epochs = perceptron.train_perceptron(X, XOR, [0, 0, 0], 1, 10**15)
    assert (weights.tolist(), epochs) == ([1, -1, 0], 10**15)


def test_a_hairline_margin_is_found():
    rows, y = [[1, 1 + 1e-6], [1, 1 - 1e-6]], [1, -1]
    widest = perceptron.widest_direction(rows, y)
    assert perceptron.margin(rows, y, widest) == pytest.approx(1e-6 / np.sqrt(2), rel=1e-6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: perceptron.train(X, [-1, -1, -1, 1]), "t may hold only 0 and 1, but holds -1"),
        (lambda: perceptron.train(X, AND[:3]), "t must have 4 entries"),
        (lambda: perceptron.train(X, AND, [0, 0]), "bias first.* must have 3 entries"),
        (lambda: perceptron.train([[np.nan]], [1]), "X holds nan"),
        (lambda: perceptron.train([0, 1], [0, 1]), "X must be a matrix"),
        (lambda: perceptron.train(X, AND, eta=0), "eta must be positive"),
        (lambda: perceptron.train(X, AND, max_epochs=0), "max_epochs must be"),
        (lambda: perceptron.train(X, AND, allowed_errors=-1), "allowed_errors must be"),
        (lambda: perceptron.train(X, AND, bias_input=0), "bias_input must be 1, -1 or None"),
        (lambda: perceptron.train(X, AND, tie="half"), "tie must be one of"),
        (lambda: perceptron.train([[1e200]], [1]), "overflow"),
        (lambda: perceptron.perceptron_signed([[1e200]], [1], 5), "overflow"),
        (lambda: perceptron.perceptron_signed(X, AND, 5), "y may hold only -1 and 1"),
        (lambda: perceptron.train_signed(X, AND), "y may hold only -1 and 1"),
        (lambda: perceptron.predict(X, [1, 1]), "must have 3 entries"),
        (lambda: perceptron.train_layer(X, np.c_[AND, XOR], [[0, 0, 0]]), "a row for each"),
        (lambda: perceptron.margin(X, [1, 1, 1, 1], [0, 0]), "w is zero"),
        (lambda: perceptron.mistake_bound(X, [-1, -1, -1, 1]), "no plane through the origin"),
        (lambda: perceptron.mistake_bound([[0, 0]], [1]), "no plane through the origin"),
        (lambda: perceptron.mistake_bound([[1], [2]], [1, -1]), "no plane through the origin"),
        (lambda: perceptron.fit(X, XOR), "not linearly separable"),
        (lambda: perceptron.fit(X, AND, max_epochs=5), "separable, but not within 5 epochs"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
