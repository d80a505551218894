"""Evaluates formulas for one verdict, and charges each evaluation to its budget."""

import threading
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from lemmata.checker.maths.arithmetic import Array, Floats, intervals
from lemmata.checker.maths.arithmetic.intervals import PRECISION, Budget, Intervals, NoValue, Real
from lemmata.checker.maths.core import WORK, Node, Variables, number
from lemmata.checker.maths.judgement.points import domain_of

Place = tuple[Real, ...]
"""A point whose coordinates may be intervals."""

# mpmath keeps π and log 2 in caches that are not safe for threads.
_MPMATH = threading.Lock()


@dataclass(frozen=True, slots=True)
class Sample:
    """A formula's value at one place, or the failure that left it without one."""

    value: Real | None
    failure: type[NoValue] | None
    smallest: int
    largest: int
    digits: int
    work: int

    @property
    def is_undefined(self) -> bool:
        """Whether it certainly has no value, as against one that we could not find."""
        return self.failure in (intervals.Undefined, intervals.Singular)


@lru_cache(maxsize=2048)
def _sample(node: Node, names: tuple[str, ...], place: Place, precision: int) -> Sample:
    arithmetic = Intervals(Budget(), precision)
    value = failure = None
    try:
        with _MPMATH:
            value = arithmetic.evaluate(node, dict(zip(names, place)))
    except NoValue as problem:
        failure = type(problem)
    work = WORK - arithmetic.budget.left + node.size
    return Sample(value, failure, arithmetic.smallest, arithmetic.largest, arithmetic.digits, work)


def precision_for(*samples: Sample) -> int:
    """Enough bits to see the smallest part of a formula, even squared, beside its largest."""
    spread = max(s.largest for s in samples) - min(s.smallest for s in samples)
    needed = 2 * spread + 2 * max(s.digits for s in samples) + 128
    return -(-needed // PRECISION) * PRECISION


class Evaluator:
    """Evaluates formulas over one domain, and charges the work to one budget."""

    def __init__(
        self, variables: Variables, budget: Budget | None = None, explain: bool = True
    ) -> None:
        self.domain = domain_of(tuple(variables.items()))
        self.explain = explain  # if not, all that matters is whether the two agree
        self.budget = budget or Budget()

    def sample(self, node: Node, place: Place, precision: int = PRECISION) -> Sample:
        sample = _sample(node, self.domain.names, place, precision)
        # Charged even when cached, so that no verdict depends on what was compared before.
        self.budget.spend(sample.work)
        return sample

    def value(self, node: Node, place: Place = (), precision: int = PRECISION) -> Real | None:
        """The value at `place`, or else at one arbitrary point. None if it has none there."""
        return self.sample(node, place or self.domain.arbitrary[0], precision).value

    def sign(self, node: Node) -> int:
        """The sign at one arbitrary point, or 0 if that is not certain."""
        value = self.value(node)
        return 0 if value is None else intervals.sign(value) or 0

    def as_constant(self, node: Node) -> Node:
        """The formula with each variable fixed at its value at one arbitrary point."""
        if isinstance(value := self.value(node), Fraction):
            return number(value)
        return node.substituted(dict(zip(self.domain.names, map(number, self.domain.arbitrary[0]))))

    def constant(self, node: Node) -> Fraction | None:
        """The value of a formula without variables: exact, or good to 70 digits."""
        value = None if node.names() else self.value(node)
        try:
            return None if value is None else intervals.middle(value)
        except NoValue:
            return None

    def floats(
        self, nodes: list[Node], at: dict[str, Array], count: int, *, factors: bool = True
    ) -> list[Array]:
        """The values of `nodes`, followed by those of their switches and `factors`."""
        self.budget.spend(sum(node.size for node in nodes) * (1 + count // 200))
        arithmetic = Floats()
        values = [arithmetic.values(node, at, count) for node in nodes]
        return values + arithmetic.switches + (arithmetic.factors if factors else [])
