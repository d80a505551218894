"""Compares two scalar formulas by trying to refute their equality.

Formulas made of smooth parts that agree at arbitrary points agree everywhere. Others are smooth
between their kinks, so each region gets a point, and so does each kink.
"""

import threading
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal

import numpy as np
import sympy as sp

from lemmata.checker.maths.arithmetic import intervals
from lemmata.checker.maths.arithmetic.exact import from_sympy, to_sympy
from lemmata.checker.maths.arithmetic.floats import Array, Floats
from lemmata.checker.maths.arithmetic.intervals import PRECISION, Budget, Intervals, NoValue, Real
from lemmata.checker.maths.forms import form
from lemmata.checker.maths.judgement.findings import UNDECIDED, Finding, all_of, equivalent
from lemmata.checker.maths.judgement.points import Domain, Point, exact_point
from lemmata.checker.maths.limits import MAX_PRECISION, Unreadable
from lemmata.checker.maths.notation.names import names_of
from lemmata.checker.maths.notation.vocabulary import words
from lemmata.checker.maths.tree import Node, number

Outcome = Literal["agree", "differ", "undefined", "singular", "unclear", "outside"]

_SMOOTH = frozenset(
    words(
        "exp expm1 sin cos tan sec csc cot sinh cosh tanh sech csch coth sigmoid softplus square "
        "percent degrees erf erfc"
    )
)
_MAX_REGIONS = 40
_MAX_SUSPECTS = 6
_MAX_KINKS = 12
_MAX_DIPS = 4
# mpmath keeps π and log 2 in caches that it does not guard.
_MPMATH = threading.Lock()


@dataclass(frozen=True, slots=True)
class Sample:
    value: Real | type[NoValue]
    smallest: int
    largest: int
    digits: int
    work: int


@lru_cache(maxsize=2048)
def _sample(node: Node, names: tuple[str, ...], point: tuple[Real, ...], precision: int) -> Sample:
    budget = Budget()
    start, arithmetic = budget.left, Intervals(budget, precision)
    value: Real | type[NoValue]
    try:
        with _MPMATH:
            value = arithmetic.evaluate(node, dict(zip(names, point)))
    except NoValue as failure:
        value = type(failure)
    work = start - budget.left + node.size
    return Sample(value, arithmetic.smallest, arithmetic.largest, arithmetic.digits, work)


def precision_for(*samples: Sample) -> int:
    """Enough bits to see the smallest part of a formula, even squared, beside its largest."""
    spread = max(s.largest for s in samples) - min(s.smallest for s in samples)
    needed = 2 * spread + 2 * max(s.digits for s in samples) + 128
    return -(-needed // PRECISION) * PRECISION


def is_smooth(node: Node) -> bool:
    for part in node.walk():
        if part.kind == "power":
            base, exponent = part.children[0], part.children[1].ungrouped()
            exponent = exponent.children[0] if exponent.kind == "negative" else exponent
            rough = base.kind != "constant" and not (
                exponent.kind == "number" and exponent.value.denominator == 1
            )
        else:
            rough = part.kind in ("cases", "relation") or (
                part.kind == "call" and part.text not in _SMOOTH
            )
        if rough and part.names():
            return False
    return True


class Judge:
    """Makes the comparisons behind one verdict, within one budget."""

    def __init__(self, domain: Domain, budget: Budget | None = None, explain: bool = True) -> None:
        self.domain = domain
        self.explain = explain  # if not, all that matters is whether the two agree
        self.budget = budget or Budget()

    def sample(self, node: Node, point: tuple[Real, ...], precision: int = PRECISION) -> Sample:
        sample = _sample(node, self.domain.names, point, precision)
        # Charged even when cached, so that no verdict depends on what was compared before.
        self.budget.spend(sample.work)
        return sample

    def value(
        self, node: Node, point: tuple[Real, ...] = (), precision: int = PRECISION
    ) -> Real | None:
        value = self.sample(node, point or self.domain.arbitrary[0], precision).value
        return None if isinstance(value, type) else value

    def sign(self, node: Node) -> int:
        """At one arbitrary point; 0 where it is not certain."""
        value = self.value(node)
        return 0 if value is None else intervals.sign(value) or 0

    def frozen(self, node: Node) -> Node:
        """The constant that `node` is at that point."""
        if isinstance(value := self.value(node), Fraction):
            return number(value)
        return node.substituted(dict(zip(self.domain.names, map(number, self.domain.arbitrary[0]))))

    def floats(
        self, nodes: list[Node], at: dict[str, Array], count: int, *, factors: bool = True
    ) -> list[Array]:
        """The values of `nodes`, followed by those of their switches and `factors`."""
        self.budget.spend(sum(node.size for node in nodes) * (1 + count // 200))
        arithmetic = Floats()
        values = [arithmetic.values(node, at, count) for node in nodes]
        return values + arithmetic.switches + arithmetic.factors * factors

    def equal(self, answer: Node, expected: Node) -> Finding:
        """Undiagnosed: a difference comes only with its point."""
        if any(
            n.kind == "constant" and n.text == "i"
            for side in (answer, expected)
            for n in side.walk()
        ):
            return self._equal_in_parts(answer, expected)
        finding = self._equal(answer, expected)
        if finding.verdict != "undecided":
            return finding
        if form(answer) == form(expected) and self.value(expected) is not None:
            return equivalent(((answer, expected),))
        # What is too small to see beside a shared part may show once that part has cancelled.
        try:
            gap = to_sympy(answer - expected, self.domain.variables)
            if gap == 0 and self.value(answer) is not None:
                return equivalent(((answer, expected),))
            finding = self._equal(from_sympy(gap, names_of(self.domain.names)), number(0))
        except ValueError:
            return UNDECIDED
        return finding if finding.verdict == "different" else UNDECIDED

    def _equal(self, answer: Node, expected: Node) -> Finding:
        used = answer.names() | expected.names()
        points = self._points(answer, expected) if used else [(self.domain.simple, MAX_PRECISION)]
        agreements = 0
        for point, ceiling in points:
            outcome = self._probe(answer, expected, point, ceiling)
            if outcome == "singular":
                outcome, point = self._around(answer, expected, point)
            if outcome in ("differ", "undefined"):
                point = self._plainer(answer, expected, point, outcome, ceiling)
                where = {name: x for name, x in zip(self.domain.names, point) if name in used}
                diagnosis = "undefined" if outcome == "undefined" else ""
                return Finding("different", diagnosis, point=where or None)
            agreements += outcome == "agree"
        is_beyond_us = self._needed(answer, expected) > MAX_PRECISION and not (
            is_smooth(answer) and is_smooth(expected)
        )
        if agreements < (3 if used else 1) or is_beyond_us:
            return UNDECIDED
        return equivalent(((answer, expected),))

    def _needed(self, answer: Node, expected: Node) -> int:
        point = (
            self.domain.arbitrary[0] if answer.names() | expected.names() else self.domain.simple
        )
        return precision_for(self.sample(answer, point), self.sample(expected, point))

    def _plainer(
        self, answer: Node, expected: Node, point: Point, outcome: Outcome, ceiling: int
    ) -> Point:
        """A counterexample with fewer digits, for the student to try by hand."""
        for places in (0, 1, 2):
            plain = tuple(round(x, places) for x in point)
            if point in (plain, self.domain.simple):
                break
            if (
                self.domain.holds(plain)
                and self._probe(answer, expected, plain, ceiling) == outcome
            ):
                return plain
        return point

    def _equal_in_parts(self, answer: Node, expected: Node) -> Finding:
        names = names_of(self.domain.names)
        try:
            sides = [to_sympy(side, self.domain.variables) for side in (answer, expected)]
            if answer.size > 60 or any(
                abs(p.exp) > 8 for p in sides[0].atoms(sp.Pow) if p.exp.is_Rational
            ):
                raise Unreadable("Too large to split.")
            parts = [[from_sympy(part, names) for part in side.as_real_imag()] for side in sides]
        except ValueError:
            return UNDECIDED
        findings = [self._equal(mine, right) for mine, right in zip(*parts)]
        wrong = [replace(finding, diagnosis="") for finding in findings if not finding.agrees]
        return wrong[0] if wrong else all_of(findings)

    def _probe(self, answer: Node, expected: Node, point: Point, ceiling: int) -> Outcome:
        precision = PRECISION
        while True:
            right = self.sample(expected, point, precision)
            if isinstance(right.value, type) and right.value is not intervals.Indistinct:
                return "outside"
            mine = self.sample(answer, point, precision)
            if mine.value in (intervals.Undefined, intervals.Singular) and not isinstance(
                right.value, type
            ):
                return "undefined" if mine.value is intervals.Undefined else "singular"
            needed = precision_for(mine, right)
            if not isinstance(mine.value, type) and not isinstance(right.value, type):
                arithmetic = Intervals(self.budget, precision)
                gap = arithmetic.add(mine.value, arithmetic.negate(right.value))
                if (sign := intervals.sign(gap)) is not None:
                    return "differ" if sign else "agree"
                visible = min(mine.smallest, right.smallest) - max(mine.digits, right.digits) - 48
                if needed <= precision and intervals.magnitude(gap) < visible:
                    return "agree"
            if precision >= min(needed, ceiling):
                return "unclear"
            precision = min(needed, ceiling)

    def _around(self, answer: Node, expected: Node, point: Point) -> tuple[Outcome, Point]:
        """A hole in the answer is forgiven unless it goes on beside the point."""
        for direction in (1, -1):
            near = self.domain.nudged(point, direction)
            if self.domain.holds(near):
                outcome = self._probe(answer, expected, near, PRECISION)
                if outcome in ("singular", "undefined"):
                    return "undefined", point
                if outcome == "differ":
                    return outcome, near
        return "unclear", point

    def _points(self, answer: Node, expected: Node) -> Iterator[tuple[Point, int]]:
        """Points, each with the most precision that it deserves."""
        domain = self.domain
        yield domain.simple, PRECISION
        # One point depends on the answer, so that no answer can be fitted to the points.
        seed = zlib.crc32("".join(node.text for node in answer.walk()).encode())
        for point in (*domain.arbitrary, domain.arbitrary_point(seed)):
            yield point, MAX_PRECISION
        is_defined = all(self.value(expected, point) is not None for point in domain.arbitrary)
        if is_defined and is_smooth(answer) and is_smooth(expected):
            return
        ceiling = min(self._needed(answer, expected) + 3 * PRECISION, MAX_PRECISION)
        for point in dict.fromkeys(self._survey(answer, expected)):
            if domain.holds(point):
                yield point, ceiling
        # Beyond a distant kink, as in max(x, −745) inside exp, the difference may be minute.
        for point in dict.fromkeys([*self._kinks(answer, expected), *domain.brinks]):
            if domain.holds(point):
                yield point, MAX_PRECISION

    def _survey(self, answer: Node, expected: Node) -> Iterator[Point]:
        domain = self.domain
        rows, simple = domain.cloud, len(domain.simple_rows)
        mine, right, *switches = self.floats(
            [answer, expected], domain.columns(rows), len(rows), factors=False
        )
        with np.errstate(all="ignore"):
            apart = ~(abs(mine - right) <= 1e-7 * abs(right)) & np.isfinite(right)
        suspects = np.flatnonzero(apart)
        chosen = [*suspects[:_MAX_SUSPECTS], *suspects[_MAX_SUSPECTS :: len(suspects) // 4 + 1]]
        signs = np.nan_to_num(np.sign([*switches, np.isfinite(right) * 1.0]), nan=2)
        regions = np.cos(np.arange(len(signs)) ** 1.5) @ signs
        for start, stop in ((0, simple), (simple, len(rows))):
            firsts = np.unique(regions[start:stop].round(9), return_index=True)[1]
            chosen += [*(start + np.sort(firsts)[:_MAX_REGIONS])]
        chosen += [*(simple + np.flatnonzero(np.isfinite(right[simple:]))[:3])]
        yield from (exact_point(rows[at]) for at in chosen)

    def _kinks(self, answer: Node, expected: Node) -> Iterator[Point]:
        domain, sides = self.domain, [answer, expected]
        if not self.floats(sides, domain.columns(domain.simple_rows[:1]), 1, factors=False)[2:]:
            return
        for kink in domain.crossings(lambda *at: self.floats(sides, *at)[2:], _MAX_KINKS):
            yield from (kink.point, domain.nudged(kink.point, 1), domain.nudged(kink.point, -1))
        for dip in domain.dips(lambda *at: self.floats(sides, *at, factors=False)[2:], _MAX_DIPS):
            yield dip.point

    def constant(self, node: Node) -> Fraction | None:
        """The value of a formula without variables: exact, or good to 70 digits."""
        value = None if node.names() else self.value(node)
        try:
            return None if value is None else intervals.middle(value)
        except NoValue:
            return None
