"""PCA and k-means against scikit-learn, and on bad input."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from lemmata.reference import data, pca

TABLES = {"iris": data.iris().X, "vehicles": data.vehicles().X, "digits": data.digits().X[:60]}


@pytest.mark.parametrize("X", TABLES.values(), ids=TABLES)
def test_pca_agrees_with_scikit_learn(X):
    oracle = PCA(3, svd_solver="full").fit(X)
    W, variances = pca.pca(X, 3)
    np.testing.assert_allclose(np.abs(W @ oracle.components_.T), np.eye(3), atol=1e-8)
    np.testing.assert_allclose(variances, oracle.explained_variance_)
    np.testing.assert_allclose(pca.explained_ratio(X, 3), oracle.explained_variance_ratio_)
    rebuilt = pca.reconstruct(pca.scores(X, W, X.mean(axis=0)), W, X.mean(axis=0))
    np.testing.assert_allclose(rebuilt, oracle.inverse_transform(oracle.transform(X)), atol=1e-7)


def test_kmeans_agrees_with_scikit_learn():
    X = pca.standardise(data.penguins().X)
    start = X[[0, 1, 2]]
    oracle, found = KMeans(3, init=start, tol=0).fit(X), pca.lloyd(X, start)
    np.testing.assert_array_equal(found.labels, oracle.labels_)
    np.testing.assert_allclose(found.centres, oracle.cluster_centers_)
    best = KMeans(3, n_init=10, random_state=0).fit(X).inertia_
    assert pca.kmeans(X, 3).costs[-1] == pytest.approx(best, rel=1e-3)


def test_data_far_from_the_origin_keeps_its_variance():
    assert pca.pca([[1e12 - 1, 5], [1e12, 5], [1e12 + 1, 5]], 1).variances == pytest.approx([1])


def test_data_frames_are_accepted_and_left_alone():
    frame = pd.DataFrame(data.iris().X)
    np.testing.assert_allclose(pca.pca(frame, 2).variances, pca.pca(data.iris().X, 2).variances)
    assert pca.lloyd(frame, frame[:3]).converged
    np.testing.assert_array_equal(frame, data.iris().X)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("dot", ([1, 2], [1]), "b must have 2 entries"),
        ("matrix_product", ([[1, 2]], [[1, 2]]), "B needs as many rows"),
        ("project", ([1, 2], [0, 0]), "zero vector"),
        ("eigen", ([[1, 2], [0, 1]],), "symmetric"),
        ("eigen", ([[1, 2]],), "square"),
        ("pca", ([[1, 2]], 1), "at least two"),
        ("pca", ([[1], [2]], 2), "k is 2"),
        ("pca", ([[1], [2]], 0), "k must be a whole number"),
        ("pca", ([[1], [np.nan]], 1), "X holds nan"),
        ("pca", ([[1e200], [0]], 1), "overflows"),
        ("explained_ratio", ([[0.1]] * 3, 1), "no variance"),
        ("scores", ([[1]], [[1, 0]], [0, 0]), "Q must have 2 columns"),
        ("reconstruct", ([[1, 2]], [[1, 0]], [0, 0]), "Z must have 1 column"),
        ("kmeans", ([[1], [1], [2]], 3), "only 2 different samples"),
        ("lloyd", ([[1, 2]], [[1]]), "centres must have 2 columns"),
        ("lloyd", ([[1]], [[1]], 0), "max_steps must be"),
    ],
)
def test_bad_input_is_explained(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(pca, function)(*arguments)
