"""Bayes's theorem, estimates of a parameter, and the best decision under known probabilities."""

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import (
    Floats,
    Integers,
    as_array,
    as_matrix,
    as_positive,
    as_vector,
    require_among,
)


def update(prior: ArrayLike, likelihood: ArrayLike) -> Floats:
    """Bayes's theorem: each hypothesis's probability, given how likely it made what was seen.

    >>> update([0.5, 0.5], [0.25, 0.75])
    array([0.25, 0.75])
    """
    prior = _as_distribution(as_vector(prior, "prior"), "prior")
    likelihood = as_vector(likelihood, "likelihood", length=len(prior))
    if likelihood.min() < 0:
        raise ValueError(f"a likelihood cannot be negative, but one is {likelihood.min():g}")
    joint = prior * likelihood
    if not joint.any():
        raise ValueError("what was seen is impossible under every hypothesis")
    return joint / float(joint.sum())


def posterior(prior: float, sensitivity: float, specificity: float) -> float:
    """The probability of disease, given a positive test.

    >>> round(posterior(0.001, 0.9, 0.9), 4)
    0.0089
    """
    prior = _as_probability(prior, "prior")
    true_positive = _as_probability(sensitivity, "sensitivity")
    false_positive = 1 - _as_probability(specificity, "specificity")
    return float(update([prior, 1 - prior], [true_positive, false_positive])[0])


def bernoulli_mle(x: ArrayLike) -> float:
    """The chance of a 1 that makes the 0s and 1s in x most likely.

    >>> bernoulli_mle([1, 1, 1, 0])
    0.75
    """
    return float(_as_tosses(x).mean())


def bernoulli_map(x: ArrayLike, a: float, b: float) -> float:
    """The most probable chance of a 1 under a Beta(a, b) prior, worth a − 1 ones and b − 1 zeros.

    >>> bernoulli_map([1, 1], a=2, b=2)
    0.75
    """
    x = _as_tosses(x)
    # Below zero the posterior's density grows without bound at that end, which is then its mode.
    ones = max(x.sum() + as_positive(a, "a") - 1, 0)
    zeros = max((1 - x).sum() + as_positive(b, "b") - 1, 0)
    return float(ones / (ones + zeros))


def gaussian_mle(x: ArrayLike) -> tuple[float, float]:
    """The mean and variance that make x most likely. The variance divides by n, not n − 1.

    >>> gaussian_mle([1, 3, 5, 7])
    (4.0, 5.0)
    """
    x = as_vector(x, "x")
    mean = x.mean()
    return float(mean), float(((x - mean) ** 2).mean())


def gaussian_map(x: ArrayLike, variance: float, prior_mean: float, prior_variance: float) -> float:
    """The most probable mean of a Gaussian of known variance, under a Gaussian prior.

    >>> gaussian_map([4, 4, 4], variance=1, prior_mean=0, prior_variance=1)
    3.0
    """
    x, expected = as_vector(x, "x"), as_array(prior_mean, "prior_mean", ndim=0)
    # The prior counts as this many samples at its mean.
    weight = as_positive(variance, "variance") / as_positive(prior_variance, "prior_variance")
    return float((x.sum() + weight * expected) / (len(x) + weight))


def bayes_rule(joint: ArrayLike) -> Integers:
    """The most probable class for each observation x, where `joint[x, c]` is P(x and c).

    >>> bayes_rule([[0.375, 0.125], [0.125, 0.375]])
    array([0, 1])
    """
    rule: Integers = _as_joint(joint).argmax(axis=1)
    return rule


def bayes_risk(joint: ArrayLike) -> float:
    """How often the Bayes rule errs: the probability of every class but the likeliest at each x.

    >>> bayes_risk([[0.375, 0.125], [0.125, 0.375]])
    0.25
    """
    return float(np.sort(_as_joint(joint), axis=1)[:, :-1].sum())


def _as_probability(value: float, name: str) -> float:
    probability = float(as_array(value, name, ndim=0))
    if not 0 <= probability <= 1:
        raise ValueError(f"{name} must lie between 0 and 1, but is {value}")
    return probability


def _as_distribution(table: Floats, name: str) -> Floats:
    if table.min() < 0:
        raise ValueError(f"{name} holds {table.min():g}, but a probability cannot be negative")
    if not np.isclose(table.sum(), 1):
        raise ValueError(f"{name} must add up to 1, but adds up to {table.sum():g}")
    return table


def _as_joint(joint: ArrayLike) -> Floats:
    return _as_distribution(as_matrix(joint, "joint"), "joint")


def _as_tosses(x: ArrayLike) -> Floats:
    tosses = as_vector(x, "x")
    require_among(tosses, "x", (0, 1))
    return tosses
