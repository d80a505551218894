"""Finds the points on the boundaries of two relations, at which to compare them."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import sympy as sp

from lemmata.checker.maths.arithmetic import Array, Intervals, Real, from_sympy, intervals, to_sympy
from lemmata.checker.maths.core import Kind, Node, Unreadable
from lemmata.checker.maths.judgement.evaluator import Evaluator, Place
from lemmata.checker.maths.judgement.points import Crossing
from lemmata.reference.prover import is_small

_MAX_ROOTS = 32
_MAX_FACTORS = 6
_MAX_FACTORED_TERMS = 40


def zeros(gaps: list[Node], evaluator: Evaluator, precision: int) -> Iterator[Place]:
    """The zeros of `gaps`, of their factors and of their switches, and points on either side."""
    domain = evaluator.domain
    products = [node for gap in gaps for node in _sides(gap) if node.kind == Kind.PRODUCT]
    factors = [part for node in products for part in node.children if part.names()]
    functions = gaps + factors[:_MAX_FACTORS]
    # `floats` gives the functions' own values first, and then those of their switches.
    for chosen in (slice(len(functions)), slice(len(functions), None)):

        def values(at: dict[str, Array], count: int, chosen: slice = chosen) -> list[Array]:
            return evaluator.floats(functions, at, count)[chosen]

        for crossing in domain.crossings(values, _MAX_ROOTS):
            if domain.holds(crossing.point):
                if chosen.stop:  # A switch has no tree of its own to refine.
                    function = functions[crossing.function]
                    yield from _refined(function, crossing, evaluator, precision)
                yield crossing.point
            beside = [domain.nudged(crossing.point, way) for way in (10**4, -(10**4))]
            yield from filter(domain.holds, beside)


def _sides(gap: Node) -> list[Node]:
    """The two sides of a relation, and any numerator of theirs."""
    if gap.kind in (Kind.GROUP, Kind.NEGATIVE, Kind.QUOTIENT):
        return _sides(gap.children[0])
    is_pair = gap.kind == Kind.SUM and len(gap.children) == 2
    return [side for part in gap.children for side in _sides(part)] if is_pair else [gap]


def _refined(
    function: Node, crossing: Crossing, evaluator: Evaluator, precision: int
) -> Iterator[Place]:
    """A narrow interval that certainly holds the zero, if the secant method finds one."""
    point, axis = crossing.point, crossing.axis

    def place(x: Real) -> Place:
        return (*point[:axis], x, *point[axis + 1 :])

    def value(x: Fraction) -> Fraction:
        result = evaluator.value(function, place(x), precision)
        if result is None:
            raise intervals.NoValue
        return intervals.middle(result)

    size = abs(point[axis]) or Fraction(1)
    width = size / 2 ** (precision - 48)
    with suppress(intervals.NoValue):
        x, y = point[axis], value(point[axis])
        older = x + size / 2**40
        older_y = value(older)
        for _ in range(14):
            if y == older_y or not y or abs(x - older) <= width or abs(x - older) > size:
                break
            step = round(y * (x - older) / (y - older_y) / width * 256) * width / 256
            older, older_y, x = x, y, x - step
            y = value(x)
        is_inside = evaluator.domain.holds((*point[:axis], x, *point[axis + 1 :]))
        if is_inside and y and value(x - width) * value(x + width) < 0:
            yield place(Intervals(evaluator.budget, precision).between(x - width, x + width))
        elif is_inside:
            yield place(x)


def unshared_factors(
    mine: list[Node], expected: list[Node], evaluator: Evaluator
) -> tuple[list[Node], bool]:
    """The factors that only one side's gaps have, and whether all their zeros change a sign.

    A search cannot see where (x − 5)² + (y − 7)² touches zero, so such a factor goes to review.
    """
    parts = [node for gap in mine + expected for node in gap.walk()]
    if any(node.kind in (Kind.CASES, Kind.RELATION, Kind.CALL) and node.names() for node in parts):
        return [], True
    try:
        gaps = [to_sympy(gap, evaluator.domain.variables) for gap in mine + expected]
    except Unreadable:
        return [], False
    if not all(gap.is_rational_function() for gap in gaps):
        return [], True
    if not all(is_small(gap, _MAX_FACTORED_TERMS) for gap in gaps):
        return [], False
    evaluator.budget.spend(5000)
    try:
        tops = [sp.cancel(gap).as_numer_denom()[0] for gap in gaps]
        factors = [{factor for factor, _ in sp.factor_list(top)[1]} for top in tops]
    except sp.BasePolynomialError:  # A coefficient such as exp(-sin(1)) is beyond it.
        return [], True
    first, second = set().union(*factors[: len(mine)]), set().union(*factors[len(mine) :])
    unshared = sorted((f for f in first ^ second if f.is_zero is not False), key=str)
    curves = [f for f in unshared if len(f.free_symbols) != 1]
    is_complete = all(any(sp.degree(f, x) == 1 for x in f.free_symbols) for f in curves)
    return [from_sympy(f, evaluator.domain.names) for f in unshared], is_complete
