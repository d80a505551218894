"""The data sets are whole, and are the ones that they claim to be."""

import numpy as np
import pytest
from sklearn.datasets import load_iris

from lemmata.reference import data


@pytest.mark.parametrize("load", [data.penguins, data.iris, data.digits, data.vehicles])
def test_every_set_is_complete_and_fresh(load):
    samples = load()
    assert samples.X.shape == (len(samples.y), len(samples.features))
    assert set(samples.y) == set(range(len(samples.classes)))
    samples.X[:] = np.nan
    assert np.isfinite(load().X).all()


def test_iris_is_that_of_scikit_learn():
    np.testing.assert_array_equal(data.iris().X, load_iris().data)
    np.testing.assert_array_equal(data.iris().y, load_iris().target)


def test_digits_are_dealt_in_order_and_span_paper_to_ink():
    digits = data.digits()
    assert digits.y.tolist() == list(range(10)) * 50
    assert (digits.X.min(), digits.X.max()) == (0, 1)
