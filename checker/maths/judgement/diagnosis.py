"""Names the way in which a wrong scalar differs, without giving the right one away."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

import numpy as np

from lemmata.checker.maths.arithmetic import Array, Floats
from lemmata.checker.maths.core import Kind, Node
from lemmata.checker.maths.judgement.evaluator import Evaluator
from lemmata.checker.maths.judgement.findings import Comparison
from lemmata.checker.maths.judgement.messages import Diagnosis
from lemmata.checker.maths.judgement.points import Domain
from lemmata.checker.maths.judgement.rounding import Figure, Rounding

_SIMPLE_FACTORS = (2, 3, 4, 10, 100)
_MAX_SIZE = 120
_COUNT = 8


def diagnose(
    finding: Comparison, answer: Node, expected: Node, evaluator: Evaluator, rounding: Rounding
) -> Diagnosis:
    """Name the mistake in an `answer` that has been found to differ, or return ""."""
    if finding.diagnosis or not evaluator.explain:
        return finding.diagnosis
    figure, exact = Figure.of(answer), evaluator.constant(expected)
    if figure and exact:
        if figure.is_near(exact):
            return "rounding"
        slips: dict[Diagnosis, Fraction] = {"sign": -exact}
        if 0 < exact < 1:
            slips |= {"complement": 1 - exact, "percentage": 100 * exact}
        for diagnosis, value in slips.items():
            if figure.value == value or (rounding and figure.approximates(value)):
                return diagnosis
    if max(answer.size, expected.size) > _MAX_SIZE:
        return ""
    with np.errstate(all="ignore"):
        return next(_fitting_diagnoses(answer, expected, evaluator.domain, finding.point), "")


@lru_cache(maxsize=256)
def _columns(domain: Domain) -> dict[str, Array]:
    points = [domain.arbitrary_point(seed) for seed in range(_COUNT)]
    return domain.columns(np.array(points, dtype=float))


def _values(node: Node, domain: Domain) -> Array:
    return Floats().values(node, _columns(domain), _COUNT)


def _same(x: Array, y: Array | float) -> bool:
    return bool((abs(x - y) <= 1e-7 * abs(x)).all() and np.isfinite(x).all())


def _fitting_diagnoses(
    answer: Node, expected: Node, domain: Domain, point: dict[str, Fraction] | None
) -> Iterator[Diagnosis]:
    """The diagnoses that fit at every point, the most specific first."""
    mine, right = _values(answer, domain), _values(expected, domain)
    matches = abs(mine - right) <= 1e-6 * abs(right)
    if matches.any():
        at = {name: np.array([float((point or {}).get(name, 0))]) for name in domain.names}
        mine_there, right_there = (Floats().values(node, at, 1) for node in (answer, expected))
        is_near = matches.all() and np.allclose(mine_there, right_there, rtol=1e-6, atol=1e-9)
        yield "nearly" if is_near else "partly"
    if _same(right, -mine):
        yield "sign"
    ratio = right / mine
    if not expected.names():
        if _same(right, 1 - mine) and 0 < right[0] < 1:
            yield "complement"
        if _same(right, 1 / mine):
            yield "reciprocal"
        if any(_same(ratio, k) or _same(ratio, 1 / k) for k in _SIMPLE_FACTORS):
            yield "constant-factor"
        return
    is_constant = ratio[0] != 0 and _same(ratio, ratio[0])
    if any(_same(ratio, slope) for slope in _inner_slopes(expected, domain, is_constant)):
        yield "chain-rule"
    if is_constant:
        yield "constant-factor"
    if _same(right, 1 / mine):
        yield "reciprocal"
    for variant, diagnosis in _slips(expected, missing=True):
        if _same(mine, _values(variant, domain)):
            yield diagnosis
    for variant, diagnosis in _slips(answer, missing=False):
        if _same(right, _values(variant, domain)):
            yield diagnosis
    if _same(right - mine, (right - mine)[0]):
        yield "constant-term"


@lru_cache(maxsize=256)
def _inner_slopes(expected: Node, domain: Domain, constant: bool) -> list[Array]:
    """The derivatives of whatever stands inside a function, a power or a bracket.

    A constant one counts only inside a function: a lost 2 is more often the power rule's.
    """
    outer = [Kind.CALL] if constant else [Kind.CALL, Kind.POWER]
    inner = [node.children[0] for node in expected.walk() if node.kind in outer]
    if not constant:
        inner += [n for n in expected.find(Kind.SUM) if n is not expected]
    at, step, slopes = _columns(domain), 1e-5, []
    for node in inner:
        for name in sorted(node.names()) if node.kind != Kind.NAME else ():
            up = Floats().values(node, at | {name: at[name] + step}, _COUNT)
            down = Floats().values(node, at | {name: at[name] - step}, _COUNT)
            slopes += [(up - down) / (2 * step), (down - up) / (2 * step)]
    return slopes


def _slips(node: Node, *, missing: bool) -> Iterator[tuple[Node, Diagnosis]]:
    """`node` with one term or factor left out, or with one term's sign changed."""
    parts = node.children
    for at, part in enumerate(parts):
        before, after = parts[:at], parts[at + 1 :]
        if node.kind == Kind.SUM and len(parts) > 1:
            yield node.over(before + after), "missing-term" if missing else "extra-term"
            yield node.over([*before, -part, *after]), "term-sign"
        elif node.kind == Kind.PRODUCT and part.names():
            yield node.over(before + after), "missing-factor" if missing else "extra-factor"
        for variant, diagnosis in _slips(part, missing=missing):
            is_argument = node.kind == Kind.CALL or (node.kind == Kind.POWER and at == 1)
            is_hidden = is_argument and diagnosis != "term-sign"
            yield node.over([*before, variant, *after]), "argument" if is_hidden else diagnosis
