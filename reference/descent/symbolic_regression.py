"""The derivation of least squares."""

from collections.abc import Iterable

import sympy as sp

from lemmata.reference.descent.symbolic import gradient, real_matrix


def linear_model(samples: int, features: int) -> tuple[sp.Matrix, sp.Matrix, sp.Matrix]:
    """Symbols for the weights w, the inputs X and the targets y.

    >>> [part.shape for part in linear_model(3, 2)]
    [(2, 1), (3, 2), (3, 1)]
    """
    return (
        real_matrix("w", features),
        real_matrix("x", samples, features),
        real_matrix("y", samples),
    )


def mse(w: sp.Matrix, X: sp.Matrix, y: Iterable[sp.Expr]) -> sp.Expr:
    """The mean squared error, sample by sample.

    >>> mse(*linear_model(1, 1))
    (w_1*x_11 - y_1)**2
    """
    return sp.Add(*((X.row(i).dot(w) - target) ** 2 for i, target in enumerate(y))) / X.rows


def least_squares(w: sp.Matrix, X: sp.Matrix, y: sp.Matrix) -> sp.Matrix:
    """The weights at which the gradient of the mean squared error vanishes.

    >>> least_squares(*linear_model(1, 1))
    Matrix([[y_1/x_11]])
    """
    (solution,) = sp.linsolve(list(gradient(mse(w, X, y), w).expand()), list(w))
    return sp.Matrix(solution)
