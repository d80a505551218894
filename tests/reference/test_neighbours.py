"""Nearest neighbours against scikit-learn and SciPy, and on bad input."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from lemmata.reference import data, neighbours

X, y = [[0, 0], [1, 0], [5, 5]], [0, 0, 1]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("k", [1, 4, 15])
@pytest.mark.parametrize("n", [20, 500, 5000])
def test_knn_agrees_with_scikit_learn(metric, k, n):
    rng = np.random.default_rng(k)
    (X, Q), y = rng.normal(size=(2, n, 3)), rng.choice([-4, 0, 7, 100], size=n)
    expected = KNeighborsClassifier(k, metric=metric).fit(X, y).predict(Q)
    np.testing.assert_array_equal(neighbours.knn_predict(X, y, Q, k, metric), expected)


def test_distances_between_digits_agree_with_scipy():
    images = data.digits().X[:150] + 1e6
    expected = cdist(images, images, "sqeuclidean")
    np.testing.assert_allclose(neighbours.squared_distances(images, images), expected, rtol=1e-10)


def test_bytes_do_not_wrap_around():
    assert neighbours.squared_distances(np.uint8([[0]]), np.uint8([[16]])) == 256


def test_memory_does_not_grow_with_the_number_of_pairs():
    X = np.random.default_rng(0).normal(size=(3000, 10))
    tracemalloc.start()
    labels = neighbours.knn_predict(X, range(3000), X, k=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert labels.tolist() == list(range(3000))
    assert peak < 3000 * 3000  # an eighth of the distance matrix


def test_data_frames_and_named_classes():
    frame = pd.DataFrame({"a": [0, 1, 5], "b": [0, 0, 5], "kind": ["low", "low", "high"]})
    features = frame[["a", "b"]]
    assert neighbours.knn_predict(features, frame.kind, features, 1).tolist() == list(frame.kind)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("knn_predict", (X, y, X, 4), "only 3 samples"),
        ("knn_predict", (X, y, X, 0), "k must be a whole number"),
        ("knn_predict", (X, y, [0, 0], 1), "Q must be a matrix"),
        ("knn_predict", (X, y, [[0]], 1), "Q must have 2 columns"),
        ("knn_predict", (X, y, [[0, np.nan]], 1), "Q holds nan"),
        ("knn_predict", (X, [0, 1], X, 1), "vector of 3 labels"),
        ("knn_predict", (X, [0, 1, np.nan], X, 1), "y holds nan"),
        ("knn_predict", (X, [0, 1, 0.5], X, 1), "y holds 0.5"),
        ("knn_predict", (X, ["a", None, "b"], X, 1), "missing label"),
        ("knn_predict", (X, ["a", np.nan, "b"], X, 1), "missing label"),
        ("knn_predict", (X, pd.Series(["a", None, "b"]), X, 1), "missing label"),
        ("knn_predict", (X, y, X, 1, "cosine"), "metric must be"),
        ("squared_distances", ([[1e200]], [[0]]), "overflow"),
        ("squared_distances", (np.eye(30) * 1e200, np.eye(30)), "overflow"),
        ("voronoi_cell", (X, 3), "last site is number 2"),
        ("cover_hart_bound", (0.6,), "between 0 and 0.5"),
        ("ball_volume", (0,), "d must be a whole number"),
        ("ball_volume", (400, 1000), "overflows"),
    ],
)
def test_bad_input_is_explained(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(neighbours, function)(*arguments)
