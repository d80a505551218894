"""Compares systems of equations and inequalities."""

from dataclasses import replace
from functools import partial
from itertools import combinations

import sympy as sp
from sympy.polys.matrices import DomainMatrix

from lemmata.checker.maths.arithmetic import to_sympy
from lemmata.checker.maths.core import Kind, Node, Unreadable
from lemmata.checker.maths.judgement.evaluator import Evaluator
from lemmata.checker.maths.judgement.findings import UNDECIDED, Comparison, different, equivalent
from lemmata.checker.maths.judgement.messages import missing_items
from lemmata.checker.maths.judgement.relations import same_solutions, same_up_to_scale
from lemmata.checker.maths.judgement.rounding import Figure
from lemmata.checker.maths.judgement.scalars import is_smooth, same_scalar
from lemmata.checker.maths.judgement.solving import solves_only
from lemmata.checker.maths.shapes import Condition, links
from lemmata.reference.prover import is_small

_MAX_COMBINED = 12
_MAX_COMBINED_TERMS = 40
_REARRANGED = Comparison(
    "undecided", message="These are not the conditions expected, but may have the same solutions."
)


def same_system(chains: list[Node], expected: list[Condition], evaluator: Evaluator) -> Comparison:
    """Test whether two systems have the same conditions in any order, or the same solutions."""
    chains = [_without_rounding(chain, evaluator) for chain in chains]
    mine = [link for chain in chains for link in _fitting_links(chain, expected, evaluator)]
    if len(mine) == len(expected) == 1:
        return _same_condition(mine[0], expected[0], evaluator)
    matched = _matched(mine, expected, evaluator)
    both = mine + expected
    if matched.agrees or len(both) > _MAX_COMBINED:
        return _confirmed(matched, mine, expected, evaluator)
    if all(c.sign == "=" for c in both) and _are_combinations(mine, expected, evaluator):
        return equivalent(None)
    # A search along lines can compare intervals and regions, but not where curves meet.
    is_region = all(c.sign != "=" for c in both) and 1 in (len(mine), len(expected))
    if is_region or len({name for c in both for name in c.gap.names()}) == 1:
        whole = same_solutions(mine, expected, evaluator)
        if whole.verdict == "different" and matched.diagnosis == "missing-condition":
            return matched
        if whole.verdict != "undecided":
            return whole
    return _confirmed(matched, mine, expected, evaluator)


def _same_condition(mine: Condition, expected: Condition, evaluator: Evaluator) -> Comparison:
    """Compare two conditions: as multiples of each other, or else by their solutions."""
    multiple = same_up_to_scale(mine, expected, evaluator)
    if multiple.agrees:
        return multiple
    finding = same_solutions([mine], [expected], evaluator)
    if multiple.diagnosis and not finding.agrees:
        point = None if multiple.diagnosis == "relation" else finding.point
        return replace(multiple, point=point)
    return finding


def _confirmed(
    mismatch: Comparison, mine: list[Condition], expected: list[Condition], evaluator: Evaluator
) -> Comparison:
    """Keep a `mismatch` only if a point shows it, since substitution changes no solution."""
    have_equations = all(any(c.sign == "=" for c in side) for side in (mine, expected))
    if mismatch.verdict != "different" or not have_equations or not evaluator.explain:
        return mismatch
    if solves_only(expected, mine, evaluator) or solves_only(mine, expected, evaluator):
        return mismatch
    return _REARRANGED


def _matched(mine: list[Condition], expected: list[Condition], evaluator: Evaluator) -> Comparison:
    """Pair the conditions off. Giving one twice, or one that always holds, does no harm."""
    pairs = {(m, e): same_up_to_scale(m, e, evaluator) for m in mine for e in expected}
    found = {pair: finding for pair, finding in pairs.items() if finding.agrees}

    def unmatched(conditions: list[Condition]) -> list[Condition]:
        return [c for c in conditions if not any(c in pair for pair in found)]

    is_unsure = False
    for m in unmatched(mine):
        for e in unmatched(expected) or expected:
            finding = same_solutions([m], [e], evaluator)
            is_unsure = is_unsure or finding.verdict == "undecided"
            if finding.agrees:
                found[m, e] = finding
                break
    wrong, missing = unmatched(mine), unmatched(expected)
    wrong = [c for c in wrong if c.sign == "=" or not same_solutions([c], [], evaluator).agrees]
    if not wrong and not missing:
        return Comparison.all_of(found.values())
    if is_unsure and len(wrong) >= len(missing):
        return UNDECIDED
    if not wrong:
        message = missing_items(len(missing), "condition", any_given=bool(mine))
        return different("missing-condition", message)
    which, position = f"Condition {mine.index(wrong[0]) + 1}", wrong[0].gap.position
    if not missing:
        return different("extra-condition", f"{which} does not belong.", position)
    return different("wrong-condition", f"{which} is not one of those asked for.", position)


def _fitting_links(chain: Node, expected: list[Condition], evaluator: Evaluator) -> list[Condition]:
    """Choose among the equations of `a = b = c`, preferring those that are expected."""
    if not 1 < len(chain.text) <= 6 or set(chain.text) != {"="}:
        return links(chain)
    sides, chosen = chain.children, []
    part = list(range(len(sides)))
    pairs = {p: Condition(sides[p[0]] - sides[p[1]], "=") for p in combinations(part, 2)}
    compared = partial(same_up_to_scale, evaluator=evaluator)
    fits = [p for p, c in pairs.items() if any(compared(c, e).agrees for e in expected)]
    for i, j in [*fits, *pairs]:
        if part[i] != part[j]:
            part = [part[i] if p == part[j] else p for p in part]
            if (i, j) in fits or not same_scalar(sides[i], sides[j], evaluator).agrees:
                chosen.append(pairs[i, j])
    return chosen or links(chain)


def _without_rounding(chain: Node, evaluator: Evaluator) -> Node:
    """Drop the final decimal from a chain such as `x = 4/7 ≈ 0.571`."""
    if len(chain.text) > 1 and set(chain.text) <= {"=", "≈"}:
        figure, exact = Figure.of(chain.children[-1]), evaluator.constant(chain.children[-2])
        if figure and exact and figure.approximates(exact):
            return Node(Kind.RELATION, chain.children[:-1], chain.text[:-1])
    return chain


def _are_combinations(
    mine: list[Condition], expected: list[Condition], evaluator: Evaluator
) -> bool:
    """Whether each equation of either system is a sum of multiples of the other's."""
    try:
        gaps = [to_sympy(c.gap, evaluator.domain.variables) for c in (*mine, *expected)]
    except Unreadable:
        return False
    if not all(gap.is_polynomial() and is_small(gap, _MAX_COMBINED_TERMS) for gap in gaps):
        return False
    # SymPy simplifies as it builds, and would hide that √x·√x needs x ≥ 0.
    if not all(is_smooth(c.gap) for c in mine):
        return False
    evaluator.budget.spend(5000)
    rows = [sp.expand(gap).as_coefficients_dict() for gap in gaps]
    terms = list({term for row in rows for term in row})
    table = DomainMatrix.from_Matrix(sp.Matrix([[row[term] for term in terms] for row in rows]))
    return bool(table[: len(mine), :].rank() == table[len(mine) :, :].rank() == table.rank())
