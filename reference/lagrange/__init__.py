"""Optimisation under constraints. For exact conditions and solutions, import `symbolic`."""

from lemmata.reference.lagrange.numeric import (
    Optimum,
    classify,
    kkt_multipliers,
    minimise,
    minimise_quadratic,
    multipliers,
)

__all__ = [
    "Optimum",
    "classify",
    "kkt_multipliers",
    "minimise",
    "minimise_quadratic",
    "multipliers",
]
