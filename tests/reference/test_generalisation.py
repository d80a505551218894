import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from lemmata.reference import data, generalisation


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (generalisation.ridge, ([[1], [2]], [1], 1), "y must have 2 entries"),
        (generalisation.ridge, ([[np.nan]], [1], 1), "X holds nan"),
        (generalisation.ridge, ([[1]], [1], -1), "penalty must not be negative"),
        (generalisation.polynomial_fit, ([1, 2], [1, 2], 1.5), "degree must be a whole number"),
        (generalisation.polynomial_fit, ([3, 3], [1, 2], 1), "two different values"),
        (generalisation.bias_variance, ([[1, 2]], [1]), "truth must have 2 entries"),
        (generalisation.ridge_bias_variance, ([[1]], [1], -1), "noise must not be negative"),
        (generalisation.errors_by_size, ([[1]], [1], [[1]], [1], [2]), "than the 1 features"),
        (generalisation.errors_by_size, ([[1]], [1], [[1, 2]], [1], [1]), "X_test must have 1"),
        (generalisation.expected_test_error, ([1], 1, 0, 1), "samples must be a whole number"),
    ],
)
def test_bad_input_names_its_cause(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


@pytest.mark.parametrize("rows", [2, 300])
def test_ridge_agrees_with_scikit_learn_on_a_data_frame(rows):
    penguins = data.penguins()
    frame = pd.DataFrame(penguins.X[:rows], columns=penguins.features)
    X, y = frame.iloc[:, :3], frame.iloc[:, 3]
    expected = Ridge(alpha=2.5, fit_intercept=False).fit(X, y).coef_
    np.testing.assert_allclose(generalisation.ridge(X, y, 2.5), expected, rtol=1e-8)


def test_a_high_degree_fit_to_years_recovers_its_polynomial():
    years = np.arange(1980, 2025)
    values = ((years - 2000) / 20) ** 12
    np.testing.assert_allclose(
        generalisation.polynomial_fit(years, values, 12)(years), values, atol=1e-10
    )
