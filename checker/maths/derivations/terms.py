"""Identifies the terms and parts of a formula by their values at a few points.

This says how a formula is built, and never whether it is right. Two terms are of one kind, as 2xy
and −yx are, when their values are in the same ratio at every point.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from lemmata.checker.maths.arithmetic import Array, Floats
from lemmata.checker.maths.core import Kind, Node, Variables, number
from lemmata.checker.maths.judgement.points import domain_of

_POINTS = 3
_MAX_TERMS = 600
_MAX_COMBINED = 10
_MAX_PARTS = 300

Term = tuple[Hashable, float]
"""Its kind, which like terms share, and its value at the first point."""


def as_one(entries: Sequence[Node]) -> Node:
    """A vector as one formula, in which each entry has a weight of its own."""
    weighted = [number(n * n + 10) ** (number(1) / number(2)) * e for n, e in enumerate(entries)]
    return entries[0] if len(entries) == 1 else Node(Kind.SUM, weighted)


def is_among(value: Array, others: Array) -> bool:
    """Whether `value`, or its negative, is one of the rows of `others`."""
    return any(np.isclose(others, sign * value, 1e-9, 0).all(axis=1).any() for sign in (1, -1))


def kind_of(value: Array) -> Hashable:
    """A key that is the same for all multiples of a value."""
    with np.errstate(all="ignore"):
        return tuple(map(_rounded, value[1:] / value[0]))


def _rounded(x: float) -> float:
    return float(f"{x:.7g}")


def combinations(values: Array) -> Array:
    """The sum of each choice from `values`, if there are few enough."""
    if len(values) > _MAX_COMBINED:
        return values
    choices = np.arange(1, 2 ** len(values))[:, None] >> np.arange(len(values)) & 1
    with np.errstate(all="ignore"):
        return np.asarray(choices @ values)


class Terms:
    """What a formula multiplies out to, with nothing collected or cancelled."""

    def __init__(self, values: Array) -> None:
        self.values = values
        self.counted = Counter[Term]((kind_of(v), _rounded(v[0])) for v in values if v[0])
        self.kinds = {kind for kind, _ in self.counted}

    def totals(self) -> dict[tuple[Hashable, bool], float]:
        """The sum of the positive terms of each kind, and of the negative ones."""
        totals = defaultdict[tuple[Hashable, bool], float](float)
        for value in self.values[self.values[:, 0] != 0]:
            totals[kind_of(value), bool(value[0] > 0)] += abs(value[0])
        return {side: _rounded(total) for side, total in totals.items()}

    def opposed(self) -> set[Hashable]:
        """The kinds of term that are both added and taken away."""
        totals = self.totals()
        return {kind for kind, is_positive in totals if (kind, not is_positive) in totals}

    def without_opposites(self) -> Counter[Term]:
        return self.counted - Counter({(kind, -x): n for (kind, x), n in self.counted.items()})

    def is_collected_from(self, source: "Terms") -> bool:
        """Whether each term is a sum of some of the source's, and there is no more of any kind."""
        most = source.totals()
        if any(total > most.get(side, 0) for side, total in self.totals().items()):
            return False
        alike = {kind: [v for v in source.values if kind_of(v) == kind] for kind in self.kinds}
        sums = {kind: combinations(np.array(values)) for kind, values in alike.items()}
        return all(is_among(v, sums[kind_of(v)]) for v in self.values if v[0])


class Sampler:
    """Evaluates formulas, and their terms and parts, at a few fixed points."""

    def __init__(self, variables: Variables) -> None:
        domain = domain_of(tuple(variables.items()))
        shrunk = np.cos(np.outer(np.arange(_POINTS), np.arange(1, len(domain.names) + 1))) / 5 + 0.8
        self.at = domain.columns(shrunk * np.array(domain.arbitrary[0], dtype=float))

    def value(self, node: Node) -> Array:
        return Floats().values(node, self.at, _POINTS)

    def terms(self, node: Node, scale: float = 1) -> Terms:
        with np.errstate(all="ignore"):
            return Terms(scale * self._multiplied_out(node))

    def _multiplied_out(self, node: Node) -> Array:
        node, parts = node.ungrouped(), node.ungrouped().children
        factors: list[Array] = []
        if node.kind == Kind.SUM:
            return np.concatenate([self._multiplied_out(part) for part in parts])
        if node.kind == Kind.NEGATIVE:
            return -self._multiplied_out(parts[0])
        if node.kind == Kind.QUOTIENT:
            return np.asarray(self._multiplied_out(parts[0]) / self.value(parts[1]))
        if node.kind == Kind.PRODUCT:
            factors = [self._multiplied_out(part) for part in parts]
        elif node.kind == Kind.POWER and (power := parts[1].ungrouped().value) in range(1, 7):
            factors = [self._multiplied_out(parts[0])] * int(power)
        if not factors or np.prod([float(len(factor)) for factor in factors]) > _MAX_TERMS:
            return self.value(node)[None]
        terms = np.ones((1, _POINTS))
        for factor in factors:
            terms = (terms[:, None] * factor).reshape(-1, _POINTS)
        return terms

    def summands(self, node: Node) -> Array:
        """The values of what is added up, as it is written."""
        node = node.ungrouped()
        if node.kind != Kind.SUM:
            return self.value(node)[None]
        return np.concatenate([self.summands(part) for part in node.children])

    def brackets(self, node: Node) -> list[Array]:
        """The values of the sums inside it."""
        inner = [part for child in node.ungrouped().children for part in child.walk()]
        sums = [part for part in inner if part.kind == Kind.SUM and len(part.children) > 1]
        return [self.value(part) for part in sums[:_MAX_PARTS] if part.names()]

    def parts(self, nodes: Iterable[Node]) -> Array:
        """The values of all that stands in `nodes`, and of any few terms of one of their sums."""
        parts = [part for node in nodes for part in node.walk() if part.children][:_MAX_PARTS]
        rows = [combinations(self.summands(part)) for part in parts]
        return np.concatenate([np.empty((0, _POINTS)), *rows])
