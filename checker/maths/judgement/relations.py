"""Compares equations and inequalities: two are the same when the same points satisfy them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy as sp

from lemmata.checker.maths.arithmetic import intervals
from lemmata.checker.maths.arithmetic.evaluation import SIGNS_THAT_HOLD
from lemmata.checker.maths.arithmetic.exact import from_sympy, to_sympy
from lemmata.checker.maths.arithmetic.floats import Array
from lemmata.checker.maths.arithmetic.intervals import Intervals, Real
from lemmata.checker.maths.judgement.diagnosis import explained
from lemmata.checker.maths.judgement.findings import (
    UNDECIDED,
    Finding,
    different,
    equivalent,
)
from lemmata.checker.maths.judgement.points import Crossing, exact_point
from lemmata.checker.maths.judgement.scalars import Judge, precision_for
from lemmata.checker.maths.limits import MAX_PRECISION, Unreadable
from lemmata.checker.maths.notation.names import names_of
from lemmata.checker.maths.tree import Node
from lemmata.reference.prover import is_small

_MIRRORED = {"<": ">", "≤": "≥", ">": "<", "≥": "≤", "=": "=", "≠": "≠"}
_MAX_ROOTS = 32
_MAX_FACTORS = 6
_MAX_FACTORED_TERMS = 40

Place = tuple[Real, ...]


@dataclass(frozen=True)
class Condition:
    """`gap` stands in relation `sign` to zero."""

    gap: Node
    sign: str

    @staticmethod
    def between(left: Node, sign: str, right: Node) -> "Condition":
        return Condition(left - right, sign if sign in _MIRRORED else "=")


def links(chain: Node) -> list[Condition]:
    sides = chain.children
    return [Condition.between(*link) for link in zip(sides, chain.text, sides[1:])]


def same_condition(mine: Condition, expected: Condition, judge: Judge) -> Finding:
    multiple = same_up_to_scale(mine, expected, judge)
    if multiple.agrees:
        return multiple
    finding = same_solutions([mine], [expected], judge)
    if multiple.diagnosis and not finding.agrees:
        point = None if multiple.diagnosis == "relation" else finding.point
        finding = replace(finding, verdict="different", point=point)
        return explained(finding, multiple.diagnosis, multiple.message)
    return finding


def same_up_to_scale(mine: Condition, expected: Condition, judge: Judge) -> Finding:
    """Whether one is the other times a constant, turned round if that is negative."""
    direction = judge.sign(mine.gap) * judge.sign(expected.gap)
    if not direction:
        return different("", "")
    scale = judge.frozen(mine.gap / expected.gap)
    finding = judge.equal(mine.gap, scale * expected.gap)
    sign = mine.sign if direction > 0 else _MIRRORED[mine.sign]
    if not finding.agrees:
        return different("", "")
    if sign == expected.sign:
        return finding
    if {sign, expected.sign} in ({"<", "≤"}, {">", "≥"}):
        return different("strictness", "Check the boundary: is equality allowed?")
    if {sign, expected.sign} <= set("<≤>≥"):
        return different("direction", "The inequality points the wrong way.")
    return different("relation", "The two sides are right, but not the sign between them.")


def same_solutions(
    mine: Sequence[Condition], expected: Sequence[Condition], judge: Judge
) -> Finding:
    """Whether all of `mine` hold just where all of `expected` do."""
    domain, gaps = judge.domain, [c.gap for c in (*mine, *expected)]
    samples = [judge.sample(gap, domain.arbitrary[0]) for gap in gaps]
    precision = min(2 * precision_for(*samples) - intervals.PRECISION, MAX_PRECISION)
    used = {name for gap in gaps for name in gap.names()}
    met, is_sure = 0, precision < MAX_PRECISION

    def places() -> Iterator[Place]:
        nonlocal is_sure
        yield from _places(gaps, judge, precision) if used else [domain.simple]
        factors, is_complete = _factors(mine, expected, judge)
        is_sure = is_sure and is_complete
        yield from _roots(factors, judge, precision) if used and factors else ()

    def truth(conditions: Sequence[Condition], place: Place, undefined: bool | None) -> bool | None:
        truths = {_truth(c, place, judge, precision, undefined) for c in conditions}
        return False if False in truths else None if None in truths else True

    for place in places():
        right = truth(expected, place, undefined=None)
        holds = None if right is None else truth(mine, place, undefined=False)
        met += bool(right and holds)
        if holds is not None and holds != right:
            point = {n: _rounded(x) for n, x in zip(domain.names, place) if n in used}
            finding = Finding("different", point=point or None)
            if holds:
                return explained(finding, "extra-solutions", "This holds where it should not.")
            return explained(finding, "lost-solutions", "This fails where it should hold.")
    return equivalent(None) if met and is_sure else UNDECIDED


def _rounded(x: Real) -> Fraction:
    return x if isinstance(x, Fraction) else Fraction(f"{float(intervals.middle(x)):.12g}")


def _truth(
    c: Condition, place: Place, judge: Judge, precision: int, undefined: bool | None
) -> bool | None:
    sample = judge.sample(c.gap, place, precision)
    if isinstance(sample.value, type):
        return undefined if sample.value in (intervals.Undefined, intervals.Singular) else None
    sign = intervals.sign(sample.value)
    is_tiny = intervals.magnitude(sample.value) < -precision // 3
    # A root is only known so well: beside one, a tiny value proves nothing, and an enclosure of
    # zero stands for zero only if it is narrow and can hide no small part.
    if sign and is_tiny:
        return None
    if sign is None and (not is_tiny or sample.largest - sample.smallest > precision // 2):
        return None
    return (sign or 0) in SIGNS_THAT_HOLD[c.sign]


def _places(gaps: list[Node], judge: Judge, precision: int) -> Iterator[Place]:
    domain = judge.domain
    simple = len(domain.simple_rows)
    yield from map(exact_point, domain.simple_rows[:16])
    yield from _roots(gaps, judge, precision)
    yield from map(exact_point, domain.cloud[16 : simple + 96 : 4])


def _roots(gaps: list[Node], judge: Judge, precision: int) -> Iterator[Place]:
    """The zeros of `gaps`, of their factors and of their switches, and points on either side."""
    domain = judge.domain
    products = [node for gap in gaps for node in _sides(gap) if node.kind == "product"]
    factors = [part for node in products for part in node.children if part.names()]
    functions = gaps + factors[:_MAX_FACTORS]
    for chosen in (slice(len(functions)), slice(len(functions), None)):

        def values(at: dict[str, Array], count: int, chosen: slice = chosen) -> list[Array]:
            return judge.floats(functions, at, count)[chosen]

        for crossing in domain.crossings(values, _MAX_ROOTS):
            if domain.holds(crossing.point):
                if chosen.stop:
                    yield from _refined(functions[crossing.function], crossing, judge, precision)
                yield crossing.point
            beside = [domain.nudged(crossing.point, way) for way in (10**4, -(10**4))]
            yield from filter(domain.holds, beside)


def _sides(gap: Node) -> list[Node]:
    """The two sides of a relation, and any numerator of theirs."""
    if gap.kind in ("group", "negative", "quotient"):
        return _sides(gap.children[0])
    is_pair = gap.kind == "sum" and len(gap.children) == 2
    return [side for part in gap.children for side in _sides(part)] if is_pair else [gap]


def _refined(function: Node, crossing: Crossing, judge: Judge, precision: int) -> Iterator[Place]:
    """A narrow interval that certainly holds the zero, if the secant method finds one."""
    point, axis = crossing.point, crossing.axis

    def place(x: Real) -> Place:
        return (*point[:axis], x, *point[axis + 1 :])

    def value(x: Fraction) -> Fraction:
        result = judge.value(function, place(x), precision)
        if result is None:
            raise intervals.NoValue
        return intervals.middle(result)

    size = abs(point[axis]) or Fraction(1)
    width = size / 2 ** (precision - 48)
    try:
        x, y = point[axis], value(point[axis])
        older = x + size / 2**40
        older_y = value(older)
        for _ in range(14):
            if y == older_y or not y or abs(x - older) <= width or abs(x - older) > size:
                break
            step = round(y * (x - older) / (y - older_y) / width * 256) * width / 256
            older, older_y, x = x, y, x - step
            y = value(x)
        is_inside = judge.domain.holds((*point[:axis], x, *point[axis + 1 :]))
        if is_inside and y and value(x - width) * value(x + width) < 0:
            yield place(Intervals(judge.budget, precision).between(x - width, x + width))
        elif is_inside:
            yield place(x)
    except intervals.NoValue:
        return


def _factors(
    mine: Sequence[Condition], expected: Sequence[Condition], judge: Judge
) -> tuple[list[Node], bool]:
    """The factors that only one side has, and whether all their zeros show as changes of sign.

    A search cannot see where (x − 5)² + (y − 7)² touches zero, so such a factor goes to review.
    """
    parts = [node for c in (*mine, *expected) for node in c.gap.walk()]
    if any(node.kind in ("cases", "relation", "call") and node.names() for node in parts):
        return [], True
    try:
        gaps = [to_sympy(c.gap, judge.domain.variables) for c in (*mine, *expected)]
    except Unreadable:
        return [], False
    if not all(gap.is_rational_function() for gap in gaps):
        return [], True
    if not all(is_small(gap, _MAX_FACTORED_TERMS) for gap in gaps):
        return [], False
    judge.budget.spend(5000)
    try:
        tops = [sp.cancel(gap).as_numer_denom()[0] for gap in gaps]
        first, second = (
            {factor for top in side for factor, _ in sp.factor_list(top)[1]}
            for side in (tops[: len(mine)], tops[len(mine) :])
        )
    except sp.BasePolynomialError:  # A coefficient such as exp(-sin(1)) is beyond it.
        return [], True
    unshared = sorted((f for f in first ^ second if f.is_zero is not False), key=str)
    is_complete = all(
        len(f.free_symbols) == 1 or any(sp.degree(f, x) == 1 for x in f.free_symbols)
        for f in unshared
    )
    return [from_sympy(f, names_of(judge.domain.names)) for f in unshared], is_complete
