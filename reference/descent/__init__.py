"""Gradient descent, least squares, and calculus on any SymPy expression."""

from lemmata.reference.descent.numeric import (
    batches,
    delta_rule,
    descent_path,
    finite_differences,
    gradient_descent,
    least_squares,
    mse,
    mse_descent,
    mse_gradient,
    mse_smoothness,
    step_downhill,
)

__all__ = [
    "batches",
    "delta_rule",
    "descent_path",
    "finite_differences",
    "gradient_descent",
    "least_squares",
    "mse",
    "mse_descent",
    "mse_gradient",
    "mse_smoothness",
    "step_downhill",
]
