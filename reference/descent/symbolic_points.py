"""Evaluates formulas in high precision, and finds points of their domain at which to do so."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from lemmata.reference.arrays import Floats
from lemmata.reference.descent.symbolic import RealFunction

Domain = tuple[float, float] | Mapping[Any, tuple[float, float]] | None

PRECISE = 200  # bits
LARGEST = 1e150  # beyond this a float64 cannot be squared
KINKS = (sp.Rel, sp.Abs, sp.Max, sp.Min, sp.sign, sp.Heaviside)
ATTEMPTS = 15  # for each point wanted


class Formulas:
    """Expressions as one function of a point.

    A point is outside their domain if any step is complex, infinite or undefined, or feeds an
    exponential with more than ±`reach`.
    """

    def __init__(self, expressions: Sequence[sp.Expr], reals: Sequence[sp.Symbol], reach: float):
        unknown = sp.Tuple(*expressions).atoms(sp.Derivative, sp.core.function.AppliedUndef)
        if unknown:
            name = sp.Tuple(*unknown).atoms(sp.Function).pop().func
            raise ValueError(f"SymPy cannot differentiate and evaluate {name}")
        self.reach = reach
        names = {name: self._within_reach(name) for name in ("exp", "sinh", "cosh", "tanh")}
        names["DiracDelta"] = lambda at, *order: 0 if at else mpmath.nan
        self._values = sp.lambdify(reals, list(expressions), [names, "mpmath"], docstring_limit=0)

    def _within_reach(self, name: str) -> Callable[[Any], Any]:
        def function(argument: Any) -> Any:
            if abs(argument) > self.reach:
                raise OverflowError
            return getattr(mpmath, name)(argument)

        return function

    def __call__(self, point: Floats, bits: int = PRECISE) -> Floats | None:
        """The values, rounded to float64 at the very end; None outside the domain."""
        trapped, mpmath.mp.trap_complex = mpmath.mp.trap_complex, True
        try:
            with mpmath.workprec(bits):
                values = np.array([float(v) for v in self._values(*map(mpmath.mpf, point))])
        except (ArithmeticError, TypeError, ValueError):
            return None
        finally:
            mpmath.mp.trap_complex = trapped
        return values if (np.abs(values) < LARGEST).all() else None


class Region:
    """The open box that the variables' signs and the caller's domain allow."""

    def __init__(self, function: RealFunction, domain: Domain = None) -> None:
        if not isinstance(domain, Mapping):
            domain = {} if domain is None else dict.fromkeys(function.variables, domain)
        ranges, names = {str(v): r for v, r in domain.items()}, list(map(str, function.variables))
        if strangers := sorted(ranges.keys() - names):
            raise ValueError(f"the domain names {strangers}, but the variables are {names}")
        bounds = [_bounds(name, real, ranges) for name, real in zip(names, function.reals)]
        self.low, self.high = np.array(bounds).T
        # Kinks, poles and the edges of a domain tend to lie at the numbers in the formula.
        self._landmarks = [_numbers_in(function.f)]
        if kinks := function.f.atoms(*KINKS):
            self._landmarks += [_numbers_in(sp.Tuple(*kinks))] * 3

    def __contains__(self, point: Floats) -> bool:
        return bool(((self.low < point) & (point < self.high)).all())

    def sample(self, formulas: Formulas, count: int, rng: np.random.Generator) -> list[Floats]:
        """Up to `count` points at which the formulas have values."""
        found: list[Floats] = []
        for _ in range(ATTEMPTS * count):
            point = self._guess(rng)
            if found and rng.random() < 0.3:
                # In a narrow domain, a small change to a known point is the likeliest to succeed.
                known = found[rng.integers(len(found))]
                nudged = known + self.scales(known) * rng.normal(0, 0.1, len(known))
                point = np.where(np.arange(len(point)) == rng.integers(len(point)), point, nudged)
                point = nudged if rng.random() < 0.3 else point
            if point in self and formulas(point) is not None:
                found.append(point)
                if len(found) == count:
                    break
        return found

    def scales(self, point: Floats) -> Floats:
        """For each coordinate, a length beside which a nudge is small."""
        widths: Floats = self.high - self.low
        return np.minimum(np.where(point == 0, 1e-3, np.abs(point)), widths)

    def _guess(self, rng: np.random.Generator) -> Floats:
        n, landmarks = len(self.low), self._landmarks[rng.integers(len(self._landmarks))]
        shared_or_not = rng.choice([1, n])
        match rng.integers(4):
            case 0:
                point = rng.uniform(0.01, 1, n) * rng.choice([1, 4])
            case 1:
                point = rng.uniform(0.5, 2, n) * 10 ** rng.uniform(-3, 3, shared_or_not)
            case 2:
                point = rng.choice(landmarks, n) + 10 ** rng.uniform(-2, 0.5, n) * _signs(n, rng)
            case _:
                sizes = rng.choice(landmarks, shared_or_not) ** rng.choice([1, 1, -1, 0.5])
                point = rng.uniform(0.1, 3, n) * sizes
        point = point * _signs(rng.choice([1, n, n]), rng)
        # Fold whatever fell outside back in, from the nearer wall.
        with np.errstate(invalid="ignore"):
            inwards = np.abs(point) % (self.high - self.low)
            across = self.low + rng.random(n) * (self.high - self.low)
        folded = np.where(point <= self.low, self.low + inwards, self.high - inwards)
        folded = np.where(np.isfinite(across) & (rng.random(n) < 0.5), across, folded)
        inside: Floats = np.where((self.low < point) & (point < self.high), point, folded)
        return inside


def _numbers_in(expression: sp.Basic) -> list[float]:
    sizes = {abs(float(number)) for number in expression.atoms(sp.Rational, sp.Float)}
    return sorted(size for size in sizes if 0 < size < LARGEST) or [1.0]


def _signs(count: int, rng: np.random.Generator) -> Floats:
    signs: Floats = rng.choice([-1.0, 1.0], count)
    return signs


def _bounds(name: str, real: sp.Symbol, ranges: Mapping[str, Any]) -> tuple[float, float]:
    try:
        low, high = map(float, ranges.get(name, (-np.inf, np.inf)))
    except (TypeError, ValueError):
        raise ValueError(
            f"the domain of {name} must be (low, high), not {ranges[name]!r}"
        ) from None
    low = max(low, 0) if real.is_nonnegative else low
    high = min(high, 0) if real.is_nonpositive else high
    if not low < high:
        raise ValueError(f"the domain of {name} is empty: it runs from {low:g} to {high:g}")
    return low, high
