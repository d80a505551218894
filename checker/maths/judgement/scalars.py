"""Compares two scalar formulas by trying to refute their equality.

Formulas made of smooth parts that agree at arbitrary points agree everywhere. Others are smooth
between their kinks, so each region gets a point, and so does each kink.
"""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
import sympy as sp

from lemmata.checker.maths.arithmetic import Array, from_sympy, intervals, to_sympy
from lemmata.checker.maths.arithmetic.intervals import PRECISION, Intervals
from lemmata.checker.maths.core import MAX_PRECISION, Kind, Node, number
from lemmata.checker.maths.core.forms import form
from lemmata.checker.maths.judgement.evaluator import Evaluator, precision_for
from lemmata.checker.maths.judgement.findings import UNDECIDED, Comparison, equivalent
from lemmata.checker.maths.judgement.messages import Diagnosis
from lemmata.checker.maths.judgement.points import Point, exact_point
from lemmata.checker.maths.notation import word_set

Outcome = Literal["agree", "differ", "undefined", "singular", "unclear", "outside"]

_SMOOTH = word_set(
    "exp expm1 sin cos tan sec csc cot sinh cosh tanh sech csch coth sigmoid softplus square "
    "percent degrees erf erfc"
)
_MAX_REGIONS = 40
_MAX_SUSPECTS = 6
_MAX_KINKS = 12
_MAX_DIPS = 4
_MAX_COMPLEX_PARTS = 60
_MAX_COMPLEX_POWER = 8


def same_scalar(answer: Node, expected: Node, evaluator: Evaluator) -> Comparison:
    """Compare two scalars. A difference comes with a point that shows it, but no message."""
    if any(c.text == "i" for side in (answer, expected) for c in side.find(Kind.CONSTANT)):
        return _same_parts(answer, expected, evaluator)
    finding = _Search(answer, expected, evaluator).finding()
    if finding.verdict != "undecided":
        return finding
    if form(answer) == form(expected) and evaluator.value(expected) is not None:
        return equivalent(((answer, expected),))
    # What is too small to see beside a shared part may show once that part has cancelled.
    try:
        gap = to_sympy(answer - expected, evaluator.domain.variables)
        if gap == 0 and evaluator.value(answer) is not None:
            return equivalent(((answer, expected),))
        tree = from_sympy(gap, evaluator.domain.names)
        finding = _Search(tree, number(0), evaluator).finding()
    except ValueError:
        return UNDECIDED
    return finding if finding.verdict == "different" else UNDECIDED


def _same_parts(answer: Node, expected: Node, evaluator: Evaluator) -> Comparison:
    """Compares the real parts, and the imaginary ones."""
    variables = evaluator.domain.variables
    try:
        sides = [to_sympy(side, variables) for side in (answer, expected)]
        powers = [abs(p.exp) for p in sides[0].atoms(sp.Pow) if p.exp.is_Rational]
        if answer.size > _MAX_COMPLEX_PARTS or max(powers, default=1) > _MAX_COMPLEX_POWER:
            return UNDECIDED
        parts = [[from_sympy(part, variables) for part in side.as_real_imag()] for side in sides]
    except ValueError:
        return UNDECIDED
    findings = [_Search(mine, right, evaluator).finding() for mine, right in zip(*parts)]
    wrong = [replace(finding, diagnosis="") for finding in findings if not finding.agrees]
    return wrong[0] if wrong else Comparison.all_of(findings)


def is_smooth(node: Node) -> bool:
    """Whether the formula certainly has no kink, jump or edge, apart from its poles."""
    return not any(part.children and _is_rough(part) and part.names() for part in node.walk())


def _is_rough(node: Node) -> bool:
    if node.kind == Kind.POWER:
        base, exponent = node.children[0], node.children[1].ungrouped()
        exponent = exponent.children[0] if exponent.kind == Kind.NEGATIVE else exponent
        is_whole = exponent.kind == Kind.NUMBER and exponent.value.denominator == 1
        return not is_whole and base.kind != Kind.CONSTANT
    if node.kind == Kind.CALL:
        return node.text not in _SMOOTH
    return node.kind in (Kind.CASES, Kind.RELATION)


class _Search:
    """Looks for a point at which two real formulas differ."""

    def __init__(self, answer: Node, expected: Node, evaluator: Evaluator) -> None:
        self.answer, self.expected = answer, expected
        self.evaluator, self.domain = evaluator, evaluator.domain
        self.sides = [answer, expected]
        self.used = answer.names() | expected.names()

    def finding(self) -> Comparison:
        points = self._points() if self.used else [(self.domain.simple, MAX_PRECISION)]
        agreements = 0
        for point, ceiling in points:
            outcome = self._probe(point, ceiling)
            if outcome == "singular":
                outcome, point = self._around(point)
            if outcome in ("differ", "undefined"):
                point = self._plainer(point, outcome, ceiling)
                where = {name: x for name, x in zip(self.domain.names, point) if name in self.used}
                diagnosis: Diagnosis = "undefined" if outcome == "undefined" else ""
                return Comparison("different", diagnosis=diagnosis, point=where or None)
            agreements += outcome == "agree"
        is_too_fine = self._needed() > MAX_PRECISION and not all(map(is_smooth, self.sides))
        if agreements < (3 if self.used else 1) or is_too_fine:
            return UNDECIDED
        return equivalent(((self.answer, self.expected),))

    def _needed(self) -> int:
        """The precision that the two formulas need at a point of ordinary size."""
        point = self.domain.arbitrary[0] if self.used else self.domain.simple
        return precision_for(*(self.evaluator.sample(side, point) for side in self.sides))

    def _plainer(self, point: Point, outcome: Outcome, ceiling: int) -> Point:
        """A counterexample with fewer digits, for the student to try by hand."""
        for places in (0, 1, 2):
            plain = tuple(round(x, places) for x in point)
            if point in (plain, self.domain.simple):
                break
            if self.domain.holds(plain) and self._probe(plain, ceiling) == outcome:
                return plain
        return point

    def _probe(self, point: Point, ceiling: int) -> Outcome:
        evaluator, precision = self.evaluator, PRECISION
        while True:
            right = evaluator.sample(self.expected, point, precision)
            if right.failure not in (None, intervals.Indistinct):
                return "outside"
            mine = evaluator.sample(self.answer, point, precision)
            if mine.is_undefined and not right.failure:
                return "undefined" if mine.failure is intervals.Undefined else "singular"
            needed = precision_for(mine, right)
            if mine.value is not None and right.value is not None:
                arithmetic = Intervals(evaluator.budget, precision)
                gap = arithmetic.add(mine.value, arithmetic.negate(right.value))
                if (sign := intervals.sign(gap)) is not None:
                    return "differ" if sign else "agree"
                visible = min(mine.smallest, right.smallest) - max(mine.digits, right.digits) - 48
                if needed <= precision and intervals.magnitude(gap) < visible:
                    return "agree"
            if precision >= min(needed, ceiling):
                return "unclear"
            precision = min(needed, ceiling)

    def _around(self, point: Point) -> tuple[Outcome, Point]:
        """Look beside a hole in the answer. It is forgiven if it is a single point."""
        for direction in (1, -1):
            near = self.domain.nudged(point, direction)
            if self.domain.holds(near):
                outcome = self._probe(near, PRECISION)
                if outcome in ("singular", "undefined"):
                    return "undefined", point
                if outcome == "differ":
                    return outcome, near
        return "unclear", point

    def _points(self) -> Iterator[tuple[Point, int]]:
        """The points to try, each with the highest precision to use there."""
        domain = self.domain
        yield domain.simple, PRECISION
        # One point depends on the answer, so that no answer can be fitted to the points.
        seed = zlib.crc32("".join(node.text for node in self.answer.walk()).encode())
        for point in (*domain.arbitrary, domain.arbitrary_point(seed)):
            yield point, MAX_PRECISION
        values = (self.evaluator.value(self.expected, point) for point in domain.arbitrary)
        if None not in values and all(map(is_smooth, self.sides)):
            return
        ceiling = min(self._needed() + 3 * PRECISION, MAX_PRECISION)
        for point in dict.fromkeys(self._survey()):
            if domain.holds(point):
                yield point, ceiling
        # Beyond a distant kink, as in max(x, −745) inside exp, the difference may be minute.
        for point in dict.fromkeys([*self._kinks(), *domain.points_near_one]):
            if domain.holds(point):
                yield point, MAX_PRECISION

    def _survey(self) -> Iterator[Point]:
        """Where floats say that the two are apart, and a point in each region between kinks."""
        rows, simple = self.domain.survey_rows, len(self.domain.simple_rows)
        at = self.domain.columns(rows)
        mine, right, *switches = self.evaluator.floats(self.sides, at, len(rows), factors=False)
        with np.errstate(all="ignore"):
            apart = ~(abs(mine - right) <= 1e-7 * abs(right)) & np.isfinite(right)
        suspects = np.flatnonzero(apart)
        chosen = [*suspects[:_MAX_SUSPECTS], *suspects[_MAX_SUSPECTS :: len(suspects) // 4 + 1]]
        signs = np.nan_to_num(np.sign([*switches, np.isfinite(right) * 1.0]), nan=2)
        # One number for each pattern of signs.
        regions = np.cos(np.arange(len(signs)) ** 1.5) @ signs
        for start, stop in ((0, simple), (simple, len(rows))):
            firsts = np.unique(regions[start:stop].round(9), return_index=True)[1]
            chosen += [*(start + np.sort(firsts)[:_MAX_REGIONS])]
        chosen += [*(simple + np.flatnonzero(np.isfinite(right[simple:]))[:3])]
        yield from (exact_point(rows[row]) for row in chosen)

    def _switches(self, at: dict[str, Array], count: int, *, factors: bool = False) -> list[Array]:
        return self.evaluator.floats(self.sides, at, count, factors=factors)[2:]

    def _kinks(self) -> Iterator[Point]:
        domain = self.domain
        if not self._switches(domain.columns(domain.simple_rows[:1]), 1):
            return
        for kink in domain.crossings(partial(self._switches, factors=True), _MAX_KINKS):
            yield from (kink.point, domain.nudged(kink.point, 1), domain.nudged(kink.point, -1))
        for dip in domain.dips(self._switches, _MAX_DIPS):
            yield dip.point
