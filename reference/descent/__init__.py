"""Gradient descent, least squares, and calculus on any SymPy expression.

The calculus needs SymPy, which is loaded only when one of its names is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
    from lemmata.reference.descent.symbolic import gradient, hessian
    from lemmata.reference.descent.symbolic_check import Counterexample, check_gradient
    from lemmata.reference.descent.symbolic_convexity import is_convex
    from lemmata.reference.descent.symbolic_critical import critical_points

_CALCULUS = {
    "Counterexample": "symbolic_check",
    "check_gradient": "symbolic_check",
    "critical_points": "symbolic_critical",
    "gradient": "symbolic",
    "hessian": "symbolic",
    "is_convex": "symbolic_convexity",
}

__all__ = [
    "Counterexample",
    "batches",
    "check_gradient",
    "critical_points",
    "delta_rule",
    "descent_path",
    "finite_differences",
    "gradient",
    "gradient_descent",
    "hessian",
    "is_convex",
    "least_squares",
    "mse",
    "mse_descent",
    "mse_gradient",
    "mse_smoothness",
    "step_downhill",
]


def __getattr__(name: str) -> Any:
    if name not in _CALCULUS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_CALCULUS[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
