"""Polynomial fits, bias and variance, ridge regression and double descent."""

from lemmata.reference.generalisation.numeric import (
    Decomposition,
    bias_variance,
    errors_by_size,
    expected_test_error,
    polynomial_features,
    polynomial_fit,
    ridge,
    ridge_bias_variance,
)

__all__ = [
    "Decomposition",
    "bias_variance",
    "errors_by_size",
    "expected_test_error",
    "polynomial_features",
    "polynomial_fit",
    "ridge",
    "ridge_bias_variance",
]
