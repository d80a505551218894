"""Looks for a point that solves one system and not another, by Newton's method."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from lemmata.checker.maths.arithmetic import SIGNS_THAT_HOLD, Array, intervals
from lemmata.checker.maths.core import Node
from lemmata.checker.maths.judgement.evaluator import Evaluator
from lemmata.checker.maths.judgement.points import Point
from lemmata.checker.maths.shapes import Condition

_STARTS = 48
_STEPS = 40
_MAX_ROOTS = 12
_POLISHES = 14
_FAR = 1e8
# A gap below _ZERO counts as zero, one above _CLEAR does not, and one between them is undecided.
_ZERO = Fraction(1, 10**60)
_CLEAR = Fraction(1, 10**18)


def solves_only(
    solved: Sequence[Condition], other: Sequence[Condition], evaluator: Evaluator
) -> bool:
    """Whether some point is found at which all of `solved` hold and one of `other` fails."""
    gaps = [c.gap for c in solved if c.sign == "="]
    for rough, inverse in _rough_roots(gaps, evaluator) if evaluator.domain.names else ():
        point = _polished(gaps, rough, inverse, evaluator)
        if not point or not all(_holds(c, point, evaluator) for c in solved):
            continue
        if any(_holds(c, point, evaluator) is False for c in other):
            return True
    return False


def _holds(condition: Condition, point: Point, evaluator: Evaluator) -> bool | None:
    sample = evaluator.sample(condition.gap, point)
    if (value := sample.value) is None:
        return False if sample.is_undefined else None
    gap = _as_fraction(value)
    if abs(gap) < _ZERO:
        return 0 in SIGNS_THAT_HOLD[condition.sign]
    sign = intervals.sign(value)
    return sign in SIGNS_THAT_HOLD[condition.sign] if sign and abs(gap) > _CLEAR else None


def _as_fraction(value: intervals.Real) -> Fraction:
    """The value as a fraction, clipped because a fraction cannot hold exp(10^9)."""
    size = intervals.magnitude(value)
    if abs(size) > 900:
        return Fraction(2**900 * (intervals.sign(value) or 1) if size > 0 else 0)
    return intervals.middle(value)


def _rough_roots(gaps: list[Node], evaluator: Evaluator) -> Iterator[tuple[Array, Array]]:
    """Distinct roots in floating point, each with the pseudo-inverse of its Jacobian."""
    domain, size = evaluator.domain, len(evaluator.domain.names)
    points = np.array([domain.arbitrary_point(seed) for seed in range(2, _STARTS + 2)], dtype=float)
    points[::2] *= [1 if kind == "unit" else 5 for kind in domain.kinds]
    shifts = np.concatenate([np.zeros((1, size)), np.eye(size), -np.eye(size)])
    with np.errstate(all="ignore"):
        for _ in range(_STEPS):
            widths = 1e-6 * (abs(points[:, None]) + 1e-2)
            near = (points[:, None] + shifts * widths).reshape(-1, size)
            found = evaluator.floats(gaps, domain.columns(near), len(near))[: len(gaps)]
            values = np.array(found).reshape(len(gaps), _STARTS, -1).transpose(1, 0, 2)
            values = np.where(abs(values) < 1e100, values, np.nan)
            rises = np.nan_to_num(values[..., 1 : size + 1] - values[..., size + 1 :])
            slopes = rises / (2 * widths)
            # Each equation counts alike, whatever constant it has been multiplied by.
            scales = abs(slopes).max(axis=2, keepdims=True) + 1e-100
            inverses = np.linalg.pinv(slopes / scales, rcond=1e-8) / scales.transpose(0, 2, 1)
            steps = (inverses @ np.nan_to_num(values[..., :1]))[..., 0]
            is_root = (abs(values[..., :1] / scales) < 1e-9).all(axis=(1, 2))
            points = np.clip(points - steps, -_FAR, _FAR)
            if (abs(steps) < 1e-12).all():
                break
    roots = {tuple(points[at].round(5)): at for at in np.flatnonzero(is_root)}
    inside = [at for root, at in roots.items() if domain.holds(root)]
    yield from ((points[at], inverses[at]) for at in inside[:_MAX_ROOTS])


def _polished(gaps: list[Node], rough: Array, inverse: Array, evaluator: Evaluator) -> Point | None:
    """The root to some 60 places, and exactly where it is a simple fraction."""
    point = tuple(_snapped(Fraction(x), Fraction(1, 10**7)) for x in rough)
    for _ in range(_POLISHES):
        values = [evaluator.value(gap, point) for gap in gaps]
        residuals = [float(_as_fraction(value)) for value in values if value is not None]
        if len(residuals) < len(gaps) or max(map(abs, residuals)) > _FAR:
            return None
        steps = inverse @ residuals
        if abs(steps).max() < _ZERO / 10**6:
            point = tuple(_snapped(x, _ZERO) for x in point)
            return point if evaluator.domain.holds(point) else None
        point = tuple(x - Fraction(step) for x, step in zip(point, steps))
    return None


def _snapped(x: Fraction, within: Fraction) -> Fraction:
    simple = x.limit_denominator(1000)
    return simple if abs(simple - x) < within else x
