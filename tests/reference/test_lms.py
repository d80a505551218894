"""LMS as a library: bad input, data frames, and the opinions of scikit-learn and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.linear_model import LinearRegression, SGDRegressor

from lemmata.reference import lms

RNG = np.random.default_rng(0)
X, D = RNG.normal(size=(80, 3)), RNG.normal(size=80)


def descent(mu, epochs, bias):
    return SGDRegressor(
        penalty=None,
        learning_rate="constant",
        eta0=2 * mu,
        max_iter=epochs,
        tol=None,
        shuffle=False,
        fit_intercept=bias,
    )


def test_lms_agrees_with_scikit_learn():
    np.testing.assert_allclose(lms.lms(X, D, 0.02), descent(0.02, 1, False).fit(X, D).coef_)


def test_adaline_agrees_with_scikit_learn():
    theirs = descent(0.01, 7, True).fit(X, np.sign(D))
    ours = lms.adaline(X, np.sign(D), 0.01, 7)
    np.testing.assert_allclose(ours, np.r_[theirs.intercept_, theirs.coef_])


def test_wiener_agrees_with_scikit_learn():
    theirs = LinearRegression(fit_intercept=False).fit(X, D)
    np.testing.assert_allclose(lms.wiener(X, D), theirs.coef_)


def test_delay_line_agrees_with_scipy():
    np.testing.assert_allclose(lms.delay_line(D, 3) @ [3, -2, 1], lfilter([3, -2, 1], 1, D))


def test_takes_data_frames_and_changes_nothing():
    frame, w0 = pd.DataFrame({"a": [1, 0], "b": [0, 2.0], "d": [1, 1]}, index=[7, 3]), np.zeros(2)
    assert lms.adapt(frame[["a", "b"]], frame.d, 0.25, w0).weights.tolist() == [0.5, 1]
    assert not w0.any()


def test_one_loud_sample_is_not_taken_for_divergence():
    signal = np.r_[D, 10, D]
    assert lms.safe_step(lms.delay_line(signal, 1)) < 0.05
    assert lms.adaptive_filter(signal, 2 * signal, 1, 0.05).weights == pytest.approx([2], abs=1e-3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lms.lms(X, D[1:], 0.1), "d must have 80 entries"),
        (lambda: lms.lms(D, D, 0.1), "X must be a matrix"),
        (lambda: lms.lms([[1]], [np.nan], 0.1), "d holds nan"),
        (lambda: lms.lms(X, D, -1), "mu must be positive"),
        (lambda: lms.adapt(X, D, 0.1, [0]), "w0 must have 3 entries"),
        (lambda: lms.lms([[2]] * 999, [1] * 999, 9), "diverge with mu = 9; .* below 0.25 is safe"),
        (lambda: lms.averaged_lms([[2]], [1], 9, 999), "diverge with mu = 9; .* below 0.25"),
        (lambda: lms.adaline([[9], [-9]], [1, -1], 0.1, 3), "diverge"),
        (lambda: lms.adaptive_filter(D, D, 4, 1), "diverge"),
        (lambda: lms.adaline(X, D > 0, 0.01, 1), "y may hold only -1 and 1, but holds 0"),
        (lambda: lms.adaline([[1]], [1], 0.01, 0), "epochs must be"),
        (lambda: lms.adaline_predict(X, [1, 2, 3]), "w must have 4 entries"),
        (lambda: lms.delay_line(D, 0), "taps must be"),
        (lambda: lms.adaptive_filter(D, D[1:], 2, 0.1), "desired must have 80 entries"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
