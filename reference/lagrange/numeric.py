"""Constrained optimisation in floating point: the same conditions, met by numbers.

As in `symbolic`, constraints are g = 0 or g ≥ 0, and ∇f = Σ λ∇g.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_matrix, as_vector
from lemmata.reference.descent.numeric import finite_differences

Function = Callable[[Floats], Any]  # gives one number

_NEGLIGIBLE = 1e-8  # of the terms that made it: half of float64's digits
_SOLVED = 1e-5  # a minimiser that watches f finds x to about the square root of f's accuracy
_SLSQP = {"method": "SLSQP", "options": {"ftol": 1e-15, "maxiter": 500}}


@dataclass(frozen=True)
class Optimum:
    """There is a multiplier for each equality, then one for each inequality."""

    point: Floats
    multipliers: Floats
    value: float


def multipliers(gradient: ArrayLike, normals: ArrayLike, *, error: float = 0) -> Floats:
    """The λ for which ∇f = Σ λ∇g, given ∇f and one ∇g a row; the shortest, if there are many.

    Give the `error` in ∇f if it may be a sum that cancels: nothing else tells noise from a slope.

    >>> multipliers([2, 4], [[1, 2]]).round(12)
    array([2.])
    """
    gradient = as_vector(gradient, "gradient")
    normals = as_matrix(normals, "normals", columns=len(gradient))
    found = np.linalg.lstsq(normals.T, gradient, rcond=None)[0]
    if np.linalg.norm(gradient - found @ normals) > error + _NEGLIGIBLE * np.linalg.norm(gradient):
        raise ValueError(
            "no multipliers exist: the gradient is not a combination of the constraints' "
            "gradients, so the point is not stationary or the constraints are singular there"
        )
    return np.asarray(found, dtype=np.float64)


def classify(hessian: ArrayLike, normals: ArrayLike) -> str:
    """What a regular stationary point is, from the Lagrangian's Hessian along the constraints.

    One of "minimum", "maximum", "saddle", "both" (no direction is free) and "inconclusive".

    >>> classify([[1, 0], [0, -1]], normals=[[0, 1]])
    'minimum'
    """
    from scipy.linalg import null_space

    H = _symmetric(hessian, "hessian")
    tangents = null_space(as_matrix(normals, "normals", columns=len(H)))
    bends = np.linalg.eigvalsh(tangents.T @ H @ tangents)
    noise = _NEGLIGIBLE * np.abs(H).max()
    up, down = bends > noise, bends < -noise
    if up.all():
        return "both" if down.all() else "minimum"
    if down.all():
        return "maximum"
    return "saddle" if up.any() and down.any() else "inconclusive"


def minimise_quadratic(Q: ArrayLike, c: ArrayLike, A: ArrayLike, b: ArrayLike) -> Optimum:
    """The least ½xᵀQx + cᵀx with Ax = b. Its conditions Qx + c = Aᵀλ and Ax = b are linear.

    >>> minimise_quadratic([[2, 0], [0, 2]], [0, 0], [[1, 1]], [2])
    Optimum(point=array([1., 1.]), multipliers=array([2.]), value=2.0)
    """
    Q = _symmetric(Q, "Q")
    c = as_vector(c, "c", length=len(Q))
    A = as_matrix(A, "A", columns=len(Q))
    b = as_vector(b, "b", length=len(A))
    if np.linalg.matrix_rank(A) < len(A):
        raise ValueError("the rows of A are dependent: some constraints repeat or contradict")
    if classify(Q, A) not in ("minimum", "both"):
        raise ValueError("there is no single minimum: Q does not curve up along all of Ax = b")
    system = np.block([[Q, -A.T], [A, np.zeros((len(A), len(A)))]])
    x, found = np.split(np.linalg.solve(system, np.r_[-c, b]), [len(Q)])
    return Optimum(x, found, float(x @ Q @ x / 2 + c @ x))


@np.errstate(all="ignore")  # a search may stray outside f's domain; only its end is judged
def minimise(
    f: Function,
    x0: ArrayLike,
    equalities: Sequence[Function] = (),
    inequalities: Sequence[Function] = (),
) -> Optimum:
    """Search from x0 for a KKT point of smooth functions, by SciPy's SLSQP.

    It is usually a local minimum, but the search can stop at a saddle or another stationary point.

    >>> best = minimise(lambda x: x @ x, [3, 0], inequalities=[lambda x: x[0] + x[1] - 2])
    >>> best.point.round(4), best.multipliers.round(4)
    (array([1., 1.]), array([2.]))
    """
    from scipy.optimize import minimize

    x = as_vector(x0, "x0").copy()
    # The solver's tolerances are absolute, so scale each function: at x0, then near the answer.
    for _ in range(2):
        rules = [{"type": "eq", "fun": _rescaled(g, x)} for g in equalities]
        rules += [{"type": "ineq", "fun": _rescaled(g, x)} for g in inequalities]
        x = minimize(_rescaled(f, x), x, jac="3-point", constraints=rules, **_SLSQP).x
        if not np.isfinite(x).all():
            raise ValueError("the search ran off to infinity: f may fall without end")
    return Optimum(x, kkt_multipliers(f, x, equalities, inequalities), float(f(x)))


def kkt_multipliers(
    f: Function,
    x: ArrayLike,
    equalities: Sequence[Function] = (),
    inequalities: Sequence[Function] = (),
) -> Floats:
    """The multipliers with which x meets the KKT conditions, to five digits; an error if none do.

    >>> kkt_multipliers(lambda x: 3 * x[0], [1], inequalities=[lambda x: x[0] - 1]).round(6)
    array([3.])
    """
    from scipy.optimize import lsq_linear

    x = as_vector(x, "x")
    constraints = [*equalities, *inequalities]
    loose = np.arange(len(constraints)) >= len(equalities)
    gaps = np.array([_rescaled(g, x)(x) for g in constraints])  # roughly, distances
    active = np.abs(gaps) <= _SOLVED
    if not np.all(active | loose & (gaps > 0)):
        raise ValueError(
            f"{x} breaks a constraint. If a search ended there, the constraints may contradict "
            "or repeat one another, or another x0 may do better"
        )
    gradient = _slopes(f, x)
    normals = np.array([_slopes(g, x) for g in constraints])
    found = np.zeros(len(constraints))
    if active.any():
        least = np.where(loose[active], 0, -np.inf)
        found[active] = lsq_linear(normals[active].T, gradient, (least, np.inf), "bvls").x
    if np.linalg.norm(gradient - found @ normals) > _SOLVED * _steepness(f, x):
        raise ValueError(
            f"no multipliers exist at {x}. If a search ended there, f may fall without end, the "
            "constraints may be singular there, or another x0 may do better"
        )
    return found


def _rescaled(function: Function, x: Floats) -> Function:
    steepness = _steepness(function, x)
    return lambda point: function(point) / steepness


def _steepness(function: Function, x: Floats) -> float:
    """A typical slope near x. It looks some way off, since the slope at x may well be zero."""
    slopes = [_slopes(function, x)]
    with suppress(ValueError), np.errstate(all="ignore"):  # that may be outside its domain
        slopes.append(_slopes(function, x + 0.1))
    return float(np.linalg.norm(slopes)) or 1.0


def _slopes(function: Function, x: Floats) -> Floats:
    """The gradient, with a step in proportion to each large coordinate."""
    sizes = np.maximum(1, np.abs(x))
    return finite_differences(lambda u: function(x + sizes * u), np.zeros(len(x)), 1e-6) / sizes


def _symmetric(values: ArrayLike, name: str) -> Floats:
    """A quadratic form sees only the symmetric part of its matrix."""
    matrix = as_matrix(values, name)
    if len(matrix) != len(matrix.T):
        raise ValueError(f"{name} must be square, but has shape {matrix.shape}")
    return (matrix + matrix.T) / 2
