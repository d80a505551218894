"""Checks a chain of equal expressions, and tells its steps from the side working around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from lemmata.checker.maths.answer_key import AnswerKey, Target
from lemmata.checker.maths.core import Kind, Node, number
from lemmata.checker.maths.derivations.checker import StepChecker, Values, tree_of
from lemmata.checker.maths.derivations.formulas import Line, ParsedFormula
from lemmata.checker.maths.derivations.steps import Doubt, Step
from lemmata.checker.maths.derivations.terms import as_one, is_among, kind_of
from lemmata.checker.maths.judgement import Figure
from lemmata.checker.maths.shapes import Table

_MAX_CASES = 4
_MAX_DECIMALS = 8
_SLOPE = re.compile(r"[d∂][A-Z]/[d∂]\w+")


@dataclass
class _Row:
    """A line, with one reading chosen for each of its formulas."""

    line: Line
    formulas: list[ParsedFormula]
    is_main: bool
    """Whether any of its formulas equals the start."""
    is_setting: bool
    """Whether it gives a variable a value, as `y² = 1` and `w = w + 2μex` do."""

    @property
    def is_trivial(self) -> bool:
        """Whether it only mentions a letter or works with numbers."""
        is_letter = len(self.formulas) == 1 and self.formulas[0].typed.size <= 2
        return not self.is_main and (is_letter or not any(f.names for f in self.formulas))

    @property
    def is_substantial(self) -> bool:
        is_minor = self.is_trivial or self.is_setting or self.line.chain.is_remark
        return not is_minor or any(unread.has_variable for unread in self.line.unread)


class ExpressionChecker(StepChecker):
    def __init__(self, start: Any, key: AnswerKey, values: Values, sources: Sequence[Node]) -> None:
        """`sources` are the question's other formulas, such as the one that it differentiates."""
        super().__init__(start, key, values)
        self.start = key.targets[0].tables[0]
        self.whole = self.sampler.value(as_one(self.start.entries))
        self.sources = sources
        self.cases = list(values.items())
        self.last_wrong: Table | None = None  # the last step, while it differs from the start

    def follow(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        rows = [self._row(line) for line in lines]
        main = [row for row in rows if row.is_main]
        known = [*self.sources, tree_of(self.answer_key.targets[0])]
        known += [as_one(f.table.entries) for row in main for f in row.formulas]
        others = [as_one(r.formulas[0].table.entries) for r in rows if r.formulas and not r.is_main]
        # Two lines that add up to the start are parts of it too.
        rests = [self.whole - self.sampler.value(tree) for tree in others]
        self.parts = np.vstack([self.sampler.parts(known), *rests])
        self.kinds = {kind for tree in known for kind in self.sampler.terms(tree).kinds}
        self.labels = {row.line.label for row in main} - {""}
        self.slopes = {row.line.label for row in rows if _SLOPE.fullmatch(row.line.label)}
        last = ([row for row in rows if row.is_substantial] or rows)[-1]
        for at, row in enumerate(rows):
            is_before_main = any(later.is_main for later in rows[at + 1 :])
            self._follow(row, is_last=row is last, is_before_main=is_before_main)

    def _row(self, line: Line) -> _Row:
        """Choose a reading of each formula: of two, the one that makes the step true."""
        formulas: list[ParsedFormula] = []
        is_main = False
        for readings, following in zip(line.readings, [*line.readings[1:], []]):
            right = next((r for r in readings if self.agree(r.table, self.start)), None)
            is_main = is_main or right is not None
            beside = [*formulas[-1:], *following] if readings[1:] and not right else []
            fitting = (r for r in readings for b in beside if self.agree(r.table, b.table))
            formula = right or next(fitting, readings[0])
            if not (formulas and self.rounds(formula, formulas[-1])):
                formulas.append(formula)
        is_setting = False
        if len(formulas) > 1 and not line.label:
            first, second = formulas[:2]
            # In `the slope of ln y = 1/y`, the first formula is only what is spoken of.
            value = self.sampler.value(as_one(first.table.entries))
            is_source = not first.names or is_among(value, self.sampler.parts(self.sources))
            is_name = first.is_variable or (not first.is_sure and (is_source or not is_main))
            if is_name and not any(self.agree(first.table, t) for t in (second.table, self.start)):
                formulas, is_setting = formulas[1:], first.is_variable
                line = replace(line, label=first.text)
                if is_setting and not second.names:
                    self.cases.append(_values_set_by(first.typed, second.table.entries[0]))
        return _Row(line, formulas, is_main, is_setting and not is_main)

    def _follow(self, row: _Row, *, is_last: bool, is_before_main: bool) -> None:
        line, formulas = row.line, row.formulas
        has_begun = any(not (step.is_aside or step.restates) for step in self.steps)
        if not formulas:
            pass
        elif row.is_main or (self.last_wrong and self.agree(formulas[0].table, self.last_wrong)):
            self._add(formulas, None)
        elif self._is_excused(formulas[0]):
            pass
        elif is_last and not has_begun and not is_before_main:
            self._add(formulas, None)  # the conclusion, since nothing else is
        elif row.is_setting or row.is_trivial:
            if not formulas[0].is_variable:
                self.skip(formulas[0])
        else:
            self._add_other(row, has_begun, is_before_main)
        for unread in line.unread:
            places = [formula.piece.position for formula in formulas]
            is_inside = row.is_main and places[0] < unread.piece.position < places[-1]
            is_casual = unread.piece.is_in_phrase or line.chain.is_remark or unread.is_foreign
            self.report(unread, is_step=unread.has_variable and (is_inside or not is_casual))

    def _add_other(self, row: _Row, has_begun: bool, is_before_main: bool) -> None:
        """Add a line that does not equal the start: as side working, a false step, or in doubt."""
        line, first = row.line, row.formulas[0]
        tree = as_one(first.table.entries)
        value = self.sampler.value(tree)
        is_bare = not (line.label or line.chain.is_introduced or line.chain.is_remark)
        is_step = is_bare or line.label in self.labels
        is_identity = len(row.formulas) > 1 and not line.label
        if kind_of(value) == kind_of(self.whole):  # a multiple of the whole
            is_part = not is_step
        else:
            is_zero = not np.abs(value).max() > 1e-12
            is_known = is_among(value, self.parts) or kind_of(value) in self.kinds
            is_part = is_known or is_zero or first.table.shape != self.start.shape
        if self.slopes == {line.label} and not self.labels:
            is_step = is_part = False  # dL/dy names the whole, if nothing else does
        is_mention = line.chain.is_remark or first.piece.is_in_phrase
        is_slope = bool(first.typed.find(Kind.DERIVATIVE))
        is_side_working = is_part and (is_identity or not (is_step and has_begun))
        if is_mention or is_slope or is_side_working or (is_identity and not has_begun):
            self._add(row.formulas, None, is_aside=True)
        else:
            is_between = has_begun and is_before_main and not line.label and not is_identity
            is_related = bool(self.sampler.terms(tree).kinds & self.kinds)
            is_clear = (is_step or is_between) and is_related and not is_part
            self._add(row.formulas, None if is_clear else "purpose")

    def _add(self, formulas: list[ParsedFormula], doubt: Doubt, *, is_aside: bool = False) -> None:
        before = formulas[0] if is_aside else None
        for formula in formulas:
            references = [before.table] if before else list(filter(None, [self.last_wrong]))
            references += [] if is_aside else [self.start]
            agrees = [self.agree(formula.table, table) for table in references]
            if not any(agrees) and self._is_excused(formula):
                continue
            step = self.step_of(formula) if any(agrees) else self._step(formula, references[0])
            if not step.holds:
                is_read = formula.is_sure and (before is None or before.is_sure)
                # An equation such as `1 − 2μx² = 0` is not meant as an identity.
                is_equation = before and not (formula.names and before.names)
                unclear = "purpose" if is_equation else doubt
                step = replace(step, doubt=unclear if is_read else "reading")
            self.steps.append(replace(step, is_aside=is_aside, differs_from_start=not agrees[-1]))
            if not is_aside:
                self.last_wrong = None if agrees[-1] else formula.table
            before, doubt = formula, None

    def _step(self, formula: ParsedFormula, unlike: Table) -> Step:
        target = None if unlike is self.start else Target("table", [unlike])
        comparison = self.compare(formula.piece, formula.text, formula.abbreviations, target)
        return self.step_of(formula, comparison)

    def _is_excused(self, formula: ParsedFormula) -> bool:
        """Skip it, and return True, if it is the start rounded or with a known value put in."""
        is_rounded = self._is_rounded_start(formula)
        cases = (self.agree_at(formula.table, self.start, *c) for c in self.cases[:_MAX_CASES])
        if is_excused := is_rounded or any(cases):
            self.skip(formula, is_rounded=is_rounded)
        return is_excused

    def _is_rounded_start(self, formula: ParsedFormula) -> bool:
        """Whether the start lies within the rounding of its decimals, as for `2r − 1.33r²`."""
        tree = as_one(formula.table.entries)
        value = self.sampler.value(tree)
        slack = np.zeros_like(value)
        decimals = [node for node in tree.walk() if node.kind == Kind.NUMBER and "." in node.text]
        for node in decimals[:_MAX_DECIMALS]:
            if (figure := Figure.of(node)) and figure.places > 1:
                nudged = number(node.value + Fraction(1, 10**figure.places) * 3 / 4)
                moved = tree.rewritten(lambda n: nudged if n is node else n)  # noqa: B023
                slack += abs(self.sampler.value(moved) - value)
        return bool((abs(value - self.whole) < slack).all())


def _values_set_by(left: Node, right: Node) -> tuple[str, Sequence[Node]]:
    """The variable of `r = 0.2` or `y² = 1`, and a value that it then has."""
    if left.kind == Kind.POWER:
        return left.children[0].text, [right ** (number(1) / left.children[1])]
    return left.text, [right]
