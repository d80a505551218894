"""Bayes classifiers and estimators against scikit-learn and SciPy, and on bad input."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.naive_bayes import GaussianNB

from lemmata.reference import bayes, data

rng = np.random.default_rng(0)


@pytest.mark.parametrize("samples", [data.penguins(), data.iris()], ids=["penguins", "iris"])
def test_naive_bayes_agrees_with_scikit_learn(samples):
    X, y, Q = samples.X[::2], samples.y[::2], samples.X[1::2]
    oracle = GaussianNB(var_smoothing=0).fit(X, y)
    np.testing.assert_allclose(bayes.fit_naive_bayes(X, y).posteriors(Q), oracle.predict_proba(Q))
    np.testing.assert_array_equal(bayes.naive_bayes_predict(X, y, Q), oracle.predict(Q))


def test_gaussian_fits_agree_with_scipy():
    birds = data.penguins()
    scores = bayes.fit_gaussian_bayes(birds.X, birds.y).log_joint(birds.X)
    for c in range(3):
        rows = birds.X[birds.y == c]
        density = stats.multivariate_normal(rows.mean(axis=0), np.cov(rows.T, ddof=0))
        expected = np.log(len(rows) / len(birds.X)) + density.logpdf(birds.X)
        np.testing.assert_allclose(scores[:, c], expected)
    mean, deviation = stats.norm.fit(birds.X[:, 0])
    assert bayes.gaussian_mle(birds.X[:, 0]) == pytest.approx((mean, deviation**2))


def test_naive_bayes_copes_with_pixels_that_are_always_blank():
    digits = data.digits()
    predicted = bayes.naive_bayes_predict(digits.X[:400], digits.y[:400], digits.X[400:])
    assert (predicted == digits.y[400:]).mean() > 0.4  # guessing gives 0.1


def test_data_frames_and_named_classes():
    frame = pd.DataFrame({"a": [0.0, 1, 8, 9], "b": [1.0, 2, 1, 3], "kind": list("xxyy")})
    features = frame[["a", "b"]]
    assert bayes.naive_bayes_predict(features, frame.kind, features).tolist() == list("xxyy")


@pytest.mark.parametrize("fit", [bayes.fit_naive_bayes, bayes.fit_gaussian_bayes])
def test_a_fitted_model_remembers_the_order_of_its_columns(fit):
    flowers = data.iris()
    frame = pd.DataFrame(flowers.X, columns=flowers.features)
    with pytest.raises(ValueError, match="columns in the order"):
        fit(frame, flowers.y).predict(frame.iloc[:, ::-1])


def test_fitting_leaves_its_arguments_alone():
    flowers = data.iris()
    bayes.fit_naive_bayes(flowers.X, flowers.y)
    np.testing.assert_array_equal(flowers.X, data.iris().X)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("posterior", (1.5, 0.9, 0.9), "prior must lie between 0 and 1"),
        ("posterior", (0.1, 90, 0.9), "sensitivity must lie between 0 and 1"),
        ("posterior", (0, 0.9, 1), "impossible"),
        ("update", ([0.5, 0.4], [1, 1]), "adds up to 0.9"),
        ("update", ([1.5, -0.5], [1, 1]), "cannot be negative"),
        ("update", ([0.5, 0.5], [1, -1]), "cannot be negative"),
        ("update", ([0.5, 0.5], [1]), "must have 2 entries"),
        ("bernoulli_mle", ([1, -1],), "only 0 and 1"),
        ("bernoulli_map", ([1], 0, 1), "a must be positive"),
        ("gaussian_mle", ([],), "empty"),
        ("gaussian_map", ([1], 1, 0, 0), "prior_variance must be positive"),
        ("bayes_risk", ([[3, 1], [1, 3]],), "adds up to 8"),
        ("monty_hall_exact", (2,), "at least 3"),
        ("monty_hall_exact", (3, True, "sly"), "host must be one of"),
        ("monty_hall", (0, 3, True, rng), "trials must be"),
        ("monty_hall", (1, 10**9, True, rng, "hostile"), "made no offer"),
        ("naive_bayes_predict", ([[0], [1]], [0], [[0]]), "vector of 2 labels"),
        ("naive_bayes_predict", ([[0], [np.nan]], [0, 1], [[0]]), "X holds nan"),
        ("naive_bayes_predict", ([[0], [1]], [0, 0], [[0, 1]]), "Q must have 1 column"),
        ("naive_bayes_predict", ([[0], [1]], [0, 0], [[1e200]]), "overflow"),
        ("fit_gaussian_bayes", ([[0, 0], [1, 2], [2, 4]], [5, 5, 5]), "class 5 has a singular"),
        ("fit_gaussian_bayes", ([[0, 1], [1, 1], [2, 1]], [5, 5, 5]), "class 5 has a singular"),
    ],
)
def test_bad_input_is_explained(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(bayes, function)(*arguments)
