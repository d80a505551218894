"""Classifiers that model each class as a Gaussian and then apply Bayes's theorem."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_matrix
from lemmata.reference.labels import Labels, as_classes, column_names, require_column_order


@dataclass(frozen=True, eq=False)
class Classifier(ABC):
    """Each array has an entry or a row for each class, in the order of `classes`."""

    classes: Labels
    priors: Floats
    means: Floats
    columns: tuple[object, ...]  # the features' names, if X was a data frame

    @abstractmethod
    def log_density(self, c: int, offsets: Floats) -> Floats:
        """log p(q | class number c), from each query's offset from that class's mean."""

    def log_joint(self, Q: ArrayLike) -> Floats:
        """log P(c) + log p(q | c), a row for each query. Without logarithms it would underflow."""
        require_column_order(Q, self.columns)
        Q = as_matrix(Q, "Q", columns=self.means.shape[1])
        densities = [self.log_density(c, Q - mean) for c, mean in enumerate(self.means)]
        scores: Floats = np.log(self.priors) + np.column_stack(densities)
        if not np.isfinite(scores).all():
            raise ValueError("the values are so large that their squares overflow; rescale them")
        return scores

    def posteriors(self, Q: ArrayLike) -> Floats:
        """P(c | q), a row for each query."""
        scores = self.log_joint(Q)
        joint: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
        joint /= joint.sum(axis=1, keepdims=True)
        return joint

    def predict(self, Q: ArrayLike) -> Labels:
        """Each query's most probable class. A tie goes to the least label."""
        labels: Labels = self.classes[self.log_joint(Q).argmax(axis=1)]
        return labels


@dataclass(frozen=True, eq=False)
class NaiveBayes(Classifier):
    """Takes the features to be independent within each class."""

    variances: Floats

    def log_density(self, c: int, offsets: Floats) -> Floats:
        variances = self.variances[c]
        distance: Floats = np.einsum("ij,ij,j->i", offsets, offsets, 1 / variances)
        return -(distance + float(np.log(2 * np.pi * variances).sum())) / 2


@dataclass(frozen=True, eq=False)
class GaussianBayes(Classifier):
    """Lets the features vary together: the Bayes-optimal classifier if these Gaussians are true."""

    covariances: Floats

    def log_density(self, c: int, offsets: Floats) -> Floats:
        L = np.linalg.cholesky(self.covariances[c])
        distance: Floats = (np.linalg.solve(L, offsets.T) ** 2).sum(axis=0)
        return -(distance + float(np.log(2 * np.pi * L.diagonal() ** 2).sum())) / 2


def fit_naive_bayes(X: ArrayLike, y: ArrayLike) -> NaiveBayes:
    """Maximum-likelihood priors, means and variances.

    A feature that is constant within a class has no Gaussian. It gets a very narrow one, whose
    variance is 1e-9 of the feature's variance over all classes (or 1, if that is zero too).

    >>> fit_naive_bayes([[0], [2], [5], [9]], ["a", "a", "b", "b"]).variances.tolist()
    [[1.0], [4.0]]
    """
    classes, priors, means, offsets = _by_class(X, y)
    variances = np.array([(rows**2).mean(axis=0) for rows in offsets])
    gaps = means - means[0]
    overall = priors @ (variances + (gaps - priors @ gaps) ** 2)
    narrow = np.where(overall > 0, 1e-9 * overall, 1)
    variances = np.where(variances > 0, variances, narrow)
    return NaiveBayes(classes, priors, means, column_names(X), variances)


def fit_gaussian_bayes(X: ArrayLike, y: ArrayLike) -> GaussianBayes:
    """Maximum-likelihood priors, means and full covariance matrices.

    >>> fit_gaussian_bayes([[-1], [1], [-5], [5]], [0, 0, 1, 1]).predict([[0], [4]]).tolist()
    [0, 1]
    """
    classes, priors, means, offsets = _by_class(X, y)
    covariances = np.array([rows.T @ rows / len(rows) for rows in offsets])
    for label, S in zip(classes, covariances):
        spread = np.sqrt(S.diagonal())
        # Judged on the correlations, so that the features' units do not matter.
        if not spread.all() or np.linalg.eigvalsh(S / np.outer(spread, spread))[0] < 1e-12:
            raise ValueError(
                f"class {label} has a singular covariance: it has too few samples, or a feature "
                "that is constant or a combination of the others"
            )
    return GaussianBayes(classes, priors, means, column_names(X), covariances)


def naive_bayes_predict(X: ArrayLike, y: ArrayLike, Q: ArrayLike) -> Labels:
    """Fit Gaussian naive Bayes to X and y, and label each query.

    >>> naive_bayes_predict([[0], [2], [5], [9]], [-1, -1, 3, 3], [[1], [-1000]]).tolist()
    [-1, 3]
    """
    return fit_naive_bayes(X, y).predict(Q)


def _by_class(X: ArrayLike, y: ArrayLike) -> tuple[Labels, Floats, Floats, list[Floats]]:
    """The classes, their shares and means, and each one's samples less its mean."""
    X = as_matrix(X, "X")
    classes, codes = as_classes(y, len(X))
    groups = [X[codes == c] for c in range(len(classes))]
    # Averaging differences from a sample keeps a constant feature's mean exact.
    means = np.array([rows[0] + (rows - rows[0]).mean(axis=0) for rows in groups])
    for rows, mean in zip(groups, means):
        rows -= mean
    return classes, np.bincount(codes) / len(X), means, groups
