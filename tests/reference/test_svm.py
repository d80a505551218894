from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import pairwise
from sklearn.svm import SVC

from lemmata.reference import data, svm

RBF = partial(svm.rbf_kernel, gamma=0.5)
LINEAR = partial(svm.polynomial_kernel, c=0, degree=1)
LINE, LABELS = [[0], [1], [2]], [1, -1, 1]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (svm.svm_fit, (LINE, [0, 1, 1]), "only -1 and 1, but holds 0"),
        (svm.svm_fit, (LINE, [1, 1, 1]), "both -1 and 1"),
        (svm.svm_fit, (LINE, [1, -1]), "y must have 3 entries"),
        (svm.svm_fit, ([[np.nan], [1]], [1, -1]), "X holds nan"),
        (svm.svm_fit, (LINE, LABELS, 0), "C must be positive"),
        (svm.svm_fit, (LINE, LABELS), r"not separable: .* among rows \[0, 1, 2\]. Give C"),
        (svm.svm_fit, ([[0], [0]], [1, -1]), "not separable"),
        (svm.svm_fit, ([[0.3], [0.1 + 0.2]], [1, -1]), "separable, but by a margin so thin"),
        (svm.svm_fit, ([[0], [1e-200]], [1, -1]), "rescale X"),
        (svm.svm_fit, ([[0], [1e200]], [1, -1]), "rescale X"),
        (svm.kernel_svm, ([[0], [1], [1]], LABELS, RBF), "not separable with this kernel"),
        (svm.kernel_svm, (LINE, LABELS, LINEAR), "not separable with this kernel"),
        (svm.kernel_svm, (np.multiply(LINE, 1e9), LABELS, LINEAR, 1), "standardise X"),
        (svm.kernel_svm, (LINE, LABELS, "rbf"), "kernel must be a function"),
        (svm.kernel_svm, (LINE, LABELS, lambda A, B: A * B), r"return shape \(3, 3\)"),
        (svm.kernel_svm, (LINE, LABELS, lambda A, B: A - B.T), "not symmetric"),
        (svm.kernel_svm, (LINE, LABELS, lambda A, B: abs(A - B.T)), "not positive semidefinite"),
        (svm.kernel_perceptron, (LINE, LABELS, LINEAR, 5), "epoch 5 still had mistakes"),
        (svm.polynomial_kernel, (LINE, [[1, 2]], 1, 2), "B must have 1 column"),
        (svm.polynomial_kernel, (LINE, LINE, -1, 2), "c must not be negative"),
        (svm.polynomial_kernel, (LINE, LINE, 1, 999), "overflows"),
        (svm.polynomial_feature_map, (np.ones((1, 784)), 1, 3), "use the kernel"),
        (svm.rbf_kernel, (LINE, LINE, 0), "gamma must be positive"),
        (svm.geometric_margin, (LINE, LABELS, [0], 1), "no plane"),
    ],
)
def test_bad_input_names_its_cause(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_the_last_digit_decides_separability():
    y = [1, 1, -1]
    w, b = svm.svm_fit([[-1, 0], [1, 0], [0, -1e-100]], y)
    np.testing.assert_allclose([*w, b], [0, 2e100, 1], atol=1e-9)
    with pytest.raises(svm.Inseparable) as refusal:
        svm.svm_fit([[-1, 0], [1, 0], [0, 0]], y)
    assert refusal.value.rows == [0, 1, 2]


def test_raw_tumour_measurements_are_separated_by_their_very_thin_margin():
    X, t = load_breast_cancer(return_X_y=True)
    y = 2 * t - 1
    machine = svm.linear_svm(X, y)
    margins = y * (X @ machine.w + machine.b)
    assert margins.min() == pytest.approx(1)
    assert margins[machine.support] == pytest.approx(1)
    assert (machine.alpha * y) @ X == pytest.approx(machine.w, abs=1e-2)


@pytest.fixture
def irises():
    iris = data.iris()
    rows = iris.y > 0
    return pd.DataFrame(iris.X[rows]), pd.Series(2 * iris.y[rows] - 3)


@pytest.mark.parametrize("C", [0.001, 1, 100])
def test_soft_margins_agree_with_scikit_learn(irises, C):
    expected = SVC(kernel="linear", C=C, tol=1e-9).fit(*irises)
    # It keeps its kernel in single precision.
    np.testing.assert_allclose(
        np.hstack(svm.svm_fit(*irises, C)), [*expected.coef_[0], *expected.intercept_], rtol=2e-3
    )


def test_kernel_machines_agree_with_scikit_learn(irises):
    X, y = irises
    expected = SVC(gamma=0.5, C=10, tol=1e-9).fit(X, y)
    machine = svm.kernel_svm(X, y, RBF, C=10)
    assert machine.support.tolist() == sorted(expected.support_)
    np.testing.assert_allclose(machine.scores(X + 1), expected.decision_function(X + 1), atol=1e-4)


def test_kernels_agree_with_scikit_learn(irises):
    A, B = irises[0][:7], irises[0][40:]
    np.testing.assert_allclose(RBF(A, B), pairwise.rbf_kernel(A, B, gamma=0.5))
    np.testing.assert_allclose(
        svm.polynomial_kernel(A, B, 2, 3), pairwise.polynomial_kernel(A, B, 3, gamma=1, coef0=2)
    )


def test_a_machine_keeps_its_own_copy_of_the_data():
    X = np.array(LINE, dtype=float)
    machine = svm.kernel_svm(X, LABELS, RBF)
    X[:] = 0
    assert machine.predict(LINE).tolist() == LABELS


def test_a_step_of_length_zero_stays_in_decimals():
    across = [254, 258, 255, 256, 258, 256, 256, 255, 256, 256, 256, 255, 256]
    up = [4, 1, 1, 1, -3, 1, 1, -1, -1, 1, 2.0**600, 1, -1]
    w, b = svm.svm_fit(np.column_stack([across, up]), np.sign(up))
    assert np.allclose([*w, b], [0, 1, 0])
