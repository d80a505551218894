"""The disease test, in exact numbers."""

import sympy as sp

from lemmata.reference.bayes import symbolic


def after_a_positive(prior: sp.Expr, sensitivity: sp.Expr, specificity: sp.Expr) -> sp.Expr:
    return symbolic.conditioned([prior, 1 - prior], [sensitivity, 1 - specificity])[0]
