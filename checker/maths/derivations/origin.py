"""Decides whether a derivation starts from the question, or only pads the result.

Any result can be padded into a sound chain, as in `result + b − b`. So real working must have a
step that could not have been written from the result alone: one that still holds the terms that
are about to cancel, or brackets of the question that the result has lost.
"""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from lemmata.checker.maths.answer_key import answer_key_of
from lemmata.checker.maths.arithmetic import to_sympy
from lemmata.checker.maths.core import Kind, Node, Unreadable, Variables
from lemmata.checker.maths.derivations.checker import is_worked_out, tree_of
from lemmata.checker.maths.derivations.steps import Step
from lemmata.checker.maths.derivations.terms import Sampler, Terms, combinations, is_among, kind_of


class Origin:
    """Compares a student's steps with the terms and brackets of the question.

    `model` holds the author's steps before the result, and `results` the forms of the result.
    """

    def __init__(
        self, start: Any, variables: Variables, model: Sequence[Step], results: Sequence[Step]
    ) -> None:
        answer_key = answer_key_of(start, variables, (), ())
        self.variables = answer_key.variables
        self.sampler = Sampler(self.variables)
        self.terms = self.sampler.terms
        self.start = tree_of(answer_key.targets[0])
        self.whole = self.sampler.value(self.start)
        self.is_equation = answer_key.targets[0].kind == "conditions"
        self.is_worked_out = is_worked_out(start)
        self.results = [step.tree for step in results if step.tree]
        self.kept = {kind for tree in self.results for kind in self._brackets(tree)}
        self.steps = [s for s in model if not (s.is_aside or s.restates or s.value is None)]
        self.model = [step.tree for step in self.steps if step.tree]
        self.openings = [self.start, *self.model[:1]]

    def is_shown_by(self, steps: Sequence[Step]) -> bool:
        """Whether `steps`, which come before the result, lead to it from the question."""
        if not self.model:  # the author's own steps are all forms of the result
            results = self._results_like(self.start)
            return not any(_is_padded(self.terms(s.tree), results) for s in steps if s.tree)
        if {step.spelling for step in self.steps} <= {step.spelling for step in steps}:
            return True
        has_question = False
        for step in steps:
            if not step.tree or step.value is None or step.restates or self._is_question(step.tree):
                # Where the question is a derivative, it has first to be worked out.
                has_question |= not (self.is_worked_out or step.is_aside)
                continue
            is_opening = self._is_first_step(step) or self._opens(step.tree)
            if is_opening or (has_question and self._goes_on(step.tree)):
                return True
        return self._are_pieces([s for s in steps if s.is_aside and s.value is not None])

    def are_rearranged(self, steps: Sequence[Step]) -> bool:
        """Whether they all multiply out to the same terms."""
        totals = [self.terms(step.tree).totals() for step in steps if step.tree]
        return all(each == totals[0] for each in totals)

    def _is_question(self, tree: Node) -> bool:
        """Whether it is the question, but for order, padding, or numbers multiplied together."""
        if self.is_worked_out or not self._is_same_to_sympy(tree, self.start):
            return False
        # SymPy also collects terms and drops brackets as it reads, and these are steps.
        mine, asked = self.terms(tree), self.terms(self.start)
        brackets, had = (self.sampler.brackets(each) for each in (tree, self.start))
        if len(mine.values) < len(asked.values) or len(brackets) < len(had):
            return False
        if len(brackets) == len(had) and mine.totals() != asked.totals():
            return mine.totals() != self.terms(self.model[0]).totals()  # 9 − 9 completes a square
        # To bracket a piece of the result, as in ((m − f) + s)², is a step too.
        return not (self._brackets(tree) - self._brackets(self.start)) & self.kept

    def _is_first_step(self, step: Step) -> bool:
        """Whether it is the author's first step, in any spelling."""
        first = self.steps[0]
        if step.spelling == first.spelling:
            return True
        if not step.tree or step.value != first.value:
            return False
        return self.terms(step.tree).counted == self.terms(self.model[0]).counted

    def _opens(self, tree: Node) -> bool:
        """Whether it is the question, written out or begun on."""
        return any(
            self._has_terms_of(tree, source) or self._has_brackets_of(tree, source)
            for source in self.openings
        )

    def _has_terms_of(self, tree: Node, source: Node) -> bool:
        """Whether it has terms of the source that the result has cancelled or collected."""
        mine, theirs = self._like(tree, source), self.terms(source)
        if not mine:
            return False
        if not (results := self._results_like(source)):  # an equation that has yet to be cleared
            return mine.kinds == theirs.kinds
        # Any multiple of such an equation could have been made from its result.
        if not is_among(self.sampler.value(tree), self.sampler.value(source)[None]):
            return False
        if _is_padded(mine, results):
            return mine.counted == theirs.counted
        totals, all_totals = mine.totals(), theirs.totals()
        if totals == all_totals and all(totals != result.totals() for result in results):
            return True
        if mine.without_opposites() == theirs.without_opposites():
            # Only what cancels is left out. A mere sum of such terms may be the result, split up.
            is_longer = all(len(mine.values) > len(result.values) for result in results)
            subtracted = [node.children[0].ungrouped() for node in tree.find(Kind.NEGATIVE)]
            return is_longer and any(node.kind == Kind.SUM for node in subtracted)
        # Some kind of term is still both added and taken away, just as in the source.
        opposed = mine.opposed().difference(*(result.opposed() for result in results))
        kept = (all(totals[k, s] == all_totals[k, s] for s in (True, False)) for k in opposed)
        return mine.is_collected_from(theirs) and any(kept)

    def _has_brackets_of(self, tree: Node, source: Node) -> bool:
        """Whether it has all the brackets of the source that the result has lost."""
        lost = self._brackets(source) - self.kept
        is_whole = is_among(self.sampler.value(tree), self.whole[None])
        return bool(lost) and lost <= self._brackets(tree) and is_whole and not self._wraps(tree)

    def _goes_on(self, tree: Node) -> bool:
        """Whether it lies between the question and the result, with nothing from elsewhere."""
        brackets = self.sampler.brackets(tree)
        if not self.is_equation and any(is_among(each, self.whole[None]) for each in brackets):
            return False
        for source in (self.start, *self.model):
            mine, results = self._like(tree, source), self._results_like(source)
            if not mine or _is_padded(mine, results):
                continue
            if mine.is_collected_from(self.terms(source)):
                is_longer = all(len(mine.values) > len(result.values) for result in results)
                return self.is_equation or is_longer or self._is_regrouped(tree)
        return False

    def _is_regrouped(self, tree: Node) -> bool:
        """Whether, with only the result's terms, it is more than the result multiplied by 1."""
        known = self.sampler.parts([self.start, *self.model, *self.results])
        brackets = self.sampler.brackets(tree)
        if not all(is_among(each, known) for each in brackets):
            return False
        # The question's own factor may still stand outside, as in ½[2a² + 2b²].
        return kind_of(self.whole) in map(kind_of, brackets) or not self._wraps(tree)

    def _are_pieces(self, asides: Sequence[Step]) -> bool:
        """Whether side working takes the question apart, and deals with all of its terms."""
        parts, kept = self.sampler.parts(self.openings), self.sampler.parts(self.results)
        multiples = set(map(kind_of, parts))
        pieces = {
            step.spelling: step.tree
            for step in asides
            if step.tree and not is_among(value := self.sampler.value(step.tree), kept)
            if kind_of(value) in multiples
        }
        values = [self.sampler.value(tree) for tree in pieces.values()]
        if any(np.allclose(one, -other) for one in values for other in values):
            return False  # one piece twice, which is how a slip of sign in the other may look
        kinds = {kind for tree in pieces.values() for kind in self.terms(tree).kinds}
        constant = kind_of(np.ones_like(self.whole))
        return len(pieces) > 1 and self.terms(self.start).kinds - {constant} <= kinds

    def _wraps(self, tree: Node) -> bool:
        """Whether a part of it already has the value of the whole, so that the rest is padding."""
        for node in tree.walk():
            if node.kind == Kind.SUM:
                inner = combinations(self.sampler.summands(node))[:-1]
            elif node.kind in (Kind.PRODUCT, Kind.QUOTIENT):
                inner = np.array([self.sampler.value(child) for child in node.children])
            else:
                continue
            if is_among(self.whole, inner):
                return True
        return any(self._is_same_to_sympy(tree, result) for result in self.results)

    def _brackets(self, tree: Node) -> set[Hashable]:
        """The kinds of its brackets, without any that is a multiple of the whole."""
        return set(map(kind_of, self.sampler.brackets(tree))) - {kind_of(self.whole)}

    def _is_same_to_sympy(self, one: Node, other: Node) -> bool:
        with suppress(Unreadable):
            return bool(to_sympy(one, self.variables) == to_sympy(other, self.variables))
        return False

    def _like(self, tree: Node, source: Node) -> Terms | None:
        """The terms of `tree`, if it equals `source`. An equation is first scaled to do so."""
        mine, theirs = self.sampler.value(tree), self.sampler.value(source)
        with np.errstate(all="ignore"):
            scale = theirs[0] / mine[0] if self.is_equation else 1
            return self.terms(tree, scale) if np.allclose(scale * mine, theirs) else None

    def _results_like(self, source: Node) -> list[Terms]:
        return [terms for tree in self.results if (terms := self._like(tree, source))]


def _is_padded(mine: Terms, results: list[Terms]) -> bool:
    """Whether it is the result, and terms that are added and taken away again."""
    rest = mine.without_opposites()
    return rest != mine.counted and any(rest == result.without_opposites() for result in results)
