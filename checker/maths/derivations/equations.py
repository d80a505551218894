"""Checks a succession of equations or inequalities, each of which must say what the start says."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import takewhile
from typing import Any

import numpy as np
import sympy as sp

from lemmata.checker.maths.answer_key import Target
from lemmata.checker.maths.arithmetic.exact import differentiated, relations_of
from lemmata.checker.maths.core import Kind, Node, Unreadable, number
from lemmata.checker.maths.derivations.checker import StepChecker, tree_of
from lemmata.checker.maths.derivations.formulas import Line, ParsedFormula
from lemmata.checker.maths.derivations.lines import Piece
from lemmata.checker.maths.derivations.steps import Doubt, Step
from lemmata.checker.maths.derivations.terms import combinations, is_among, kind_of
from lemmata.checker.maths.judgement import Comparison, Figure
from lemmata.checker.maths.notation import names_of, parse
from lemmata.checker.maths.shapes import conditions, links, with_signs_chosen

_MAX_JOINED = 4


@dataclass(frozen=True)
class _Equation:
    """An equation that the student writes down."""

    piece: Piece
    text: str
    abbreviations: Mapping[str, Node]
    doubt: Doubt = None
    value: ParsedFormula | None = None
    """The number that it gives the only variable, if that is all it does."""
    is_guessed: bool = False
    """Whether only that number was written, as in `the estimate is 4/7`."""


class EquationChecker(StepChecker):
    def follow(self, lines: Sequence[Line], functions: Sequence[Node]) -> None:
        """Check each line. `functions` are those that the start differentiates."""
        self.lines = lines
        self.unknowns = sorted(tree_of(self.answer_key.targets[0]).names())
        self.last_wrong: Target | None = None
        equations = [equation for line in lines for equation in self._equations(line)]
        while equations:
            equation, used = self._joined(equations)
            self._add(equation)
            equations = equations[used:]
        for function in functions:
            self._check_written_out(function)

    def _check_written_out(self, function: Node) -> None:
        """Doubt side working with the terms of `function` that differs by more than a constant."""
        whole, kinds = self.sampler.value(function), self.sampler.terms(function).kinds
        kinds_with_constant = kinds | {kind_of(np.ones_like(whole))}
        alike = {
            at: self.sampler.value(step.tree)
            for at, step in enumerate(self.steps)
            if step.is_aside and step.tree
            if kinds <= self.sampler.terms(step.tree).kinds <= kinds_with_constant
        }
        if alike:
            sums = combinations(np.array(list(alike.values())))
            if not is_among(np.diff(whole), np.diff(sums)):
                step = self.steps[max(alike)]
                unclear = replace(step.comparison, verdict="undecided")
                self.steps[max(alike)] = replace(step, comparison=unclear, doubt="purpose")

    def _equations(self, line: Line) -> list[_Equation]:
        chain, formulas = line.chain, list[ParsedFormula]()
        for readings in line.readings:
            if not (formulas and self.rounds(readings[0], formulas[-1])):
                formulas.append(readings[0])
        is_casual = chain.is_remark or any(piece.is_in_phrase for piece in chain.pieces)
        doubt: Doubt = "purpose" if chain.is_introduced else None
        if is_casual or not all(formula.is_sure for formula in formulas):
            doubt = "reading"
        # An inequality, or a value with ±, is no formula, and is judged as it stands.
        others = []
        for unread in line.unread:
            if unread.is_foreign or is_casual or not (unread.has_variable or formulas):
                self.report(unread, is_step=False)
            else:
                others.append(unread.piece)
        if others:
            pieces = sorted([*others, *(f.piece for f in formulas)], key=lambda p: p.position)
            text = " = ".join(piece.text for piece in pieces)
            abbreviations = formulas[0].abbreviations if formulas else {}
            return [_Equation(pieces[0], text, abbreviations, doubt)]
        if not formulas:
            return []
        pairs = enumerate(zip(formulas, formulas[1:]))
        at = next((at for at, (a, b) in pairs if not self.agree(a.table, b.table)), None)
        if at is None:
            return self._side_working(formulas)
        # In `a = b = 0` and `x = 8/14 = 4/7`, one sign makes an equation and the others simplify.
        sides = [(left, formulas[at + 1]) for left in formulas[: at + 1]]
        sides += [(formulas[at], right) for right in formulas[at + 2 :]]
        return [self._equation(left, right, doubt) for left, right in sides]

    def _equation(self, left: ParsedFormula, right: ParsedFormula, doubt: Doubt) -> _Equation:
        is_value = left.table.entries[0].ungrouped().kind == Kind.NAME and not right.names
        text = f"{left.text} = {right.text}"
        return _Equation(left.piece, text, right.abbreviations, doubt, right if is_value else None)

    def _side_working(self, formulas: list[ParsedFormula]) -> list[_Equation]:
        last = formulas[-1]
        if not last.names and len(self.unknowns) == 1:
            text = f"{self.unknowns[0]} = {last.text}"
            return [
                _Equation(last.piece, text, last.abbreviations, "reading", last, is_guessed=True)
            ]
        for formula in formulas:
            if formula.names and not formula.is_variable:
                self.steps.append(replace(self.step_of(formula), is_aside=True))
        return []

    def _joined(self, equations: list[_Equation]) -> tuple[_Equation, int]:
        """Join to the first equation as many as it needs: `x = 2 or x = −2` is one step."""
        first = equations[0]
        is_system = len(self.answer_key.targets[0].conditions) > 1
        joinable = list(takewhile(lambda each: is_system or each.value, equations[:_MAX_JOINED]))
        if joinable[1:] and not (first.is_guessed or self._compared(first).agrees):
            for count in range(2, len(joinable) + 1):
                text = (", " if is_system else " or ").join(c.text for c in equations[:count])
                whole = replace(first, text=text, value=None)
                if self._compared(whole).agrees:
                    return whole, count
        # One equation of a system may follow from it, without saying all that it says.
        return replace(first, doubt="reading") if is_system else first, 1

    def _compared(self, equation: _Equation, target: Target | None = None) -> Comparison:
        return self.compare(equation.piece, equation.text, equation.abbreviations, target)

    def _add(self, equation: _Equation) -> None:
        comparison = self._compared(equation)
        is_right = comparison.agrees
        if not is_right and equation.value:
            if self._is_rounded_solution(equation.value):
                return self.skip(equation.value, is_rounded=True)
            if equation.is_guessed or equation.doubt == "reading":
                return self.skip(equation.value)
        if not is_right and self.last_wrong:
            comparison = self._compared(equation, self.last_wrong)
        position = equation.piece.position
        step = Step(equation.text, position, comparison, differs_from_start=not is_right)
        is_read = comparison.diagnosis not in ("unknown-variable", "shape")
        step = step if step.holds else replace(step, doubt=equation.doubt if is_read else "reading")
        with suppress(Unreadable):
            names = names_of((*self.variables, *equation.abbreviations))
            parsed = parse(equation.text, names, "equations", calculus=True)
            tree = parsed.certain().substituted(equation.abbreviations)
            chains = conditions(differentiated(tree, self.variables))
            options = _options(tree)
            target = Target("conditions", conditions=[c for chain in chains for c in links(chain)])
            step = self.with_form(step, tree, target, lambda: self._value(options, chains))
            step = replace(step, spelling=(step.spelling, len(options)))
            self.last_wrong = None if is_right else target
        return self.steps.append(step)

    def _value(self, options: Sequence[Node], chains: list[Node]) -> Any:
        if not options:
            return relations_of(chains, self.variables)
        return sp.FiniteSet(*(relations_of(conditions(o), self.variables) for o in options))

    def _is_rounded_solution(self, formula: ParsedFormula) -> bool:
        figure, gap = Figure.of(formula.typed), self.answer_key.targets[0].conditions[0].gap
        if not figure or figure.places < 1 or len(self.unknowns) != 1:
            return False
        name, half = self.unknowns[0], Fraction(1, 2 * 10**figure.places)
        ends = (gap.substituted({name: number(figure.value + step)}) for step in (-half, half))
        low, high = map(self.sampler.value, ends)
        return bool(low[0] * high[0] < 0)


def _options(tree: Node) -> Sequence[Node]:
    """The equations of `x = 2 or x = −2`, or of `x = ±2`: a step on from (x − 2)(x + 2) = 0."""
    if tree.kind == Kind.LIST and tree.text.endswith("or"):
        return tree.children
    return with_signs_chosen(tree, together=False) if tree.find(Kind.SIGNS) else ()
