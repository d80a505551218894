"""Bayes's theorem, Monty Hall, estimation and Bayes classifiers."""

from lemmata.reference.bayes.classifiers import (
    GaussianBayes,
    NaiveBayes,
    fit_gaussian_bayes,
    fit_naive_bayes,
    naive_bayes_predict,
)
from lemmata.reference.bayes.monty import (
    HOSTS,
    Games,
    monty_hall,
    monty_hall_exact,
    monty_hall_games,
)
from lemmata.reference.bayes.numeric import (
    bayes_risk,
    bayes_rule,
    bernoulli_map,
    bernoulli_mle,
    gaussian_map,
    gaussian_mle,
    posterior,
    update,
)

__all__ = [
    "Games",
    "GaussianBayes",
    "HOSTS",
    "NaiveBayes",
    "bayes_risk",
    "bayes_rule",
    "bernoulli_map",
    "bernoulli_mle",
    "fit_gaussian_bayes",
    "fit_naive_bayes",
    "gaussian_map",
    "gaussian_mle",
    "monty_hall",
    "monty_hall_exact",
    "monty_hall_games",
    "naive_bayes_predict",
    "posterior",
    "update",
]
