"""Recognises one formula in two spellings, to tell a step of algebra from a restatement."""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction

from lemmata.checker.maths.tree import Node

_Powers = dict[Hashable, Fraction]


def form(node: Node) -> Hashable:
    """Ignores brackets, the order of terms and factors, and `a/b` against `a·b⁻¹`."""
    coefficient, powers = _factored(node)
    return coefficient, frozenset(powers.items())


def _factored(node: Node) -> tuple[Fraction, _Powers]:
    node = node.ungrouped()
    parts, one = node.children, Fraction(1)
    if node.kind == "number":
        return node.value, {}
    if node.kind == "negative":
        coefficient, powers = _factored(parts[0])
        return -coefficient, powers
    if node.kind in ("product", "quotient"):
        total, powers = _factored(parts[0])
        sign = -1 if node.kind == "quotient" else 1
        for at, (coefficient, more) in enumerate(map(_factored, parts[1:])):
            total *= coefficient and coefficient**sign
            # Merging x·x into x² is a step, so a repeated factor stays apart.
            powers |= {(base, at) if base in powers else base: sign * n for base, n in more.items()}
        return total, powers
    if node.kind == "power" and parts[0].text == "e":
        return one, {("exp", form(parts[1])): one}
    if node.kind == "power" or (node.kind, node.text) == ("call", "root"):
        n, symbolic = _factored(parts[1])
        if n and not symbolic:
            coefficient, powers = _factored(parts[0])
            is_single = coefficient == 1 and list(powers.values()) == [1]
            base = next(iter(powers)) if is_single else form(parts[0])
            return one, {base: n if node.kind == "power" else 1 / n}
    if node.kind == "sum":
        terms = Counter(map(form, _terms(node)))
        del terms[0, frozenset()]
        return one, {frozenset(terms.items()): one}
    return one, {(node.text, *map(form, parts)): one}


def _terms(node: Node) -> list[Node]:
    return [
        term for part in node.children for term in (_terms(part) if part.kind == "sum" else [part])
    ]
