"""Checks a chain of steps, each against the one before."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from lemmata.checker.maths import shapes
from lemmata.checker.maths.arithmetic.exact import differentiated
from lemmata.checker.maths.arithmetic.intervals import Budget
from lemmata.checker.maths.comparison import Latitude, compare_with
from lemmata.checker.maths.derivation_lines import Chain, Piece, chains_of
from lemmata.checker.maths.forms import can_cancel, form, spread_form
from lemmata.checker.maths.judgement.findings import Comparison
from lemmata.checker.maths.judgement.relations import links
from lemmata.checker.maths.limits import Unreadable
from lemmata.checker.maths.notation.names import RESTATED, names_of
from lemmata.checker.maths.notation.parser import parse
from lemmata.checker.maths.notation.tokens import tokens_of
from lemmata.checker.maths.question import Question, Target, question_of
from lemmata.checker.maths.reading import read
from lemmata.checker.maths.tree import Node

_LABELLED = re.compile(r"[^\W\d]\w*")


@dataclass(frozen=True)
class Step:
    text: str
    position: int
    """Where it starts in the typed text."""
    comparison: Comparison
    """With the step before it. Its `position` indexes the whole typed text."""
    restates: bool = False
    """Whether it only repeats the question."""
    spelling: Hashable = None
    """Equal for steps that differ only in brackets, order, a factor of 1 or a term of 0."""
    value: Any = None
    """In SymPy, unless the step cannot be read or still holds a derivative."""
    is_tidy: bool = False
    """Whether nothing is left to collect or cancel, so that `value` has the form that was typed."""
    is_aside: bool = False
    """Whether it is side working, which need not equal the start."""

    @property
    def latex(self) -> str:
        return self.comparison.latex

    @property
    def holds(self) -> bool:
        return self.comparison.verdict == "equivalent"


@dataclass(frozen=True)
class Derivation:
    steps: tuple[Step, ...]

    @property
    def broken_at(self) -> int | None:
        """The index of the first step that is wrong, unreadable or undecided."""
        return next((at for at, step in enumerate(self.steps) if not step.holds), None)

    @property
    def broken(self) -> Step | None:
        return None if self.broken_at is None else self.steps[self.broken_at]

    @property
    def progress(self) -> int:
        """How many sound steps precede any broken one. Repeats and restatements do not count."""
        sound = self.steps[: self.broken_at]
        return len({step.latex for step in sound if not step.restates})

    @property
    def last(self) -> str:
        """The last step's text, or "" if there is none or it only restates the question."""
        return self.steps[-1].text if self.steps and not self.steps[-1].restates else ""


def check_derivation(text: str, start: Any, variables: Mapping[str, str]) -> Derivation:
    """Check steps that begin from `start`: one to a line or joined by `=`, or successive equations.

    >>> import sympy as sp
    >>> x = sp.Symbol("x")
    >>> steps = "(x + 1)(x + 1) = x² + 2x + 1 = x² + 3x"
    >>> check_derivation(steps, (x + 1) ** 2, {"x": "real"}).broken_at
    2
    """
    walk = _Walk(text, start, variables)
    try:
        chains = chains_of(
            text, names_of(tuple(walk.start.variables)), walk.start.targets[0].wanted
        )
    except Unreadable as problem:
        return Derivation((Step(text, 0, Comparison.refusing(problem)),))
    return Derivation(tuple(walk.steps(chains)))


class _Walk:
    """Goes through the chains, knowing what the next step should equal."""

    def __init__(self, text: str, start: Any, variables: Mapping[str, str]) -> None:
        self.text = text
        self.start = self.question = question_of(start, variables, (), ())
        # Where the question is a derivative or a sum, its worked form is no restatement.
        is_worked = isinstance(start, sp.Basic) and start.has(sp.Derivative, sp.Sum, sp.Integral)
        self.asked = None if is_worked else _spelling(self.start.targets[0], spread_form)
        self.abbreviations: dict[str, Node] = {}
        self.budget = Budget()
        self.has_begun = False

    def steps(self, chains: list[Chain]) -> Iterator[Step]:
        while chains:
            chain, *chains = chains
            chain, chains = self._rejoined(chain, chains)
            if chains and (aside := self._aside(chain, chains)):
                yield from aside
                continue
            for piece in chain.pieces:
                step, target = self._step(piece, self.question)
                is_last = not chains and piece is chain.pieces[-1]
                if not self.has_begun and not is_last and self._is_heading(step):
                    continue
                yield step
                self.has_begun = True
                # Until a step breaks, the start is as good as the last, and has none of its holes.
                is_astray = (
                    step.comparison.verdict == "different" or self.question is not self.start
                )
                if target and is_astray:
                    self.question = Question(self.start.variables, [target])

    def _compare(self, text: str, question: Question) -> Comparison:
        latitude = Latitude(calculus=True, abbreviations=self.abbreviations)
        return compare_with(text, question, latitude, self.budget)

    def _rejoined(self, chain: Chain, later: list[Chain]) -> tuple[Chain, list[Chain]]:
        """A line that opens with a minus goes on from the one before, if that makes it right."""
        if not later or later[0].label or not later[0].pieces[0].text.startswith(("-", "−")):
            return chain, later
        last, (following, *rest) = chain.pieces[-1], later[0].pieces
        whole = self.text[last.position : following.position + len(following.text)]
        verdicts = (self._compare(text, self.question).verdict for text in (last.text, whole))
        if list(verdicts) != ["different", "equivalent"]:
            return chain, later
        pieces = [*chain.pieces[:-1], Piece(last.position, whole), *rest]
        return Chain(chain.label, pieces), later[1:]

    def _is_heading(self, step: Step) -> bool:
        """Whether it only names what is sought, as `E_after − E_before` does."""
        comparison, names = step.comparison, names_of(tuple(self.start.variables))
        if comparison.diagnosis == "unknown-variable":
            return not any(token.type == "NAME" for token in tokens_of(step.text, names))
        return comparison.message == RESTATED

    def _aside(self, chain: Chain, later: list[Chain]) -> list[Step]:
        """The steps of a definition such as `a = m − f`, or of a true identity about some part."""
        labels = {other.label for other in later} - {""}
        name = chain.label if _LABELLED.fullmatch(chain.label) else ""
        rest = self.text[later[0].pieces[0].position :]
        is_used = name and re.search(rf"(?<![A-Za-z]){name}(?![A-Za-z])", rest)
        is_definition = chain.label and chain.label not in labels and (labels or is_used)
        if not is_definition and (chain.label or len(chain.pieces) < 2):
            return []
        first, target = self._step(chain.pieces[0], self.question)
        verdict, diagnosis = first.comparison.verdict, first.comparison.diagnosis
        if (
            verdict != "different"
            or diagnosis == "unknown-variable"
            or not (target and target.tables)
        ):
            return []
        own = Question(self.start.variables, [target])
        steps = [self._step(piece, own)[0] for piece in chain.pieces]
        if not is_definition and not all(step.holds for step in steps):
            return []
        if name and target.length == 1 and not names_of(tuple(self.start.variables)).find(name):
            self.abbreviations[name] = Node("group", target.tables[0].entries, "(")
        # Only what follows the first `=` is work, and arithmetic alone is not.
        is_idle = not any(entry.names() for entry in target.tables[0].entries)
        return [
            replace(step, is_aside=True, restates=is_idle or step.spelling == first.spelling)
            for step in steps
        ]

    def _step(self, piece: Piece, question: Question) -> tuple[Step, Target | None]:
        """The step, and the same as the next one's expected answer."""
        comparison = self._compare(piece.text, question)
        is_first = question is self.start and not self.has_begun
        before = "what the question starts from" if is_first else "the step before"
        message = comparison.message.replace("the right answer", before)
        where = piece.position + (comparison.position or 0) if message else None
        step = Step(
            piece.text, piece.position, replace(comparison, message=message, position=where)
        )
        like, variables = question.targets[0], question.variables
        try:
            names = names_of((*variables, *self.abbreviations))
            typed = parse(piece.text, names, like.wanted, calculus=True).certain()
            target = _target(differentiated(typed.substituted(self.abbreviations), variables), like)
        except Unreadable:
            return step, None
        restates = shapes.unwrapped(typed).kind == "derivative"
        if target:
            restates = restates or _spelling(target, spread_form) == self.asked
            step = replace(step, spelling=_spelling(target, form))
        with suppress(Unreadable):
            value = read(piece.text, dict.fromkeys(self.abbreviations, "real") | variables).value
            is_tidy = typed.names() <= set(variables) and _is_tidy(typed, value)
            step = replace(step, value=value, is_tidy=is_tidy)
        return replace(step, restates=restates), target


def _target(tree: Node, like: Target) -> Target | None:
    if like.kind == "conditions":
        found = [link for chain in shapes.conditions(tree) for link in links(chain)]
        return Target(like.kind, conditions=found)
    return Target("table", [shapes.table(tree)]) if like.kind == "table" else None


def _spelling(target: Target, form_of: Callable[[Node], Hashable]) -> Hashable:
    entries = [form_of(entry) for table in target.tables for entry in table.entries]
    # An equation reads the same from right to left.
    sides = [
        frozenset(map(form_of, (c.gap.children[0], c.gap.children[1].children[0])))
        for c in target.conditions
    ]
    return *entries, *sides


def _is_tidy(typed: Node, value: Any) -> bool:
    """SymPy collects like terms as it reads, so it is left with fewer if there were any."""
    typed = shapes.unwrapped(typed)
    ends = (typed.children[0], typed.children[-1]) if typed.kind == "relation" else (typed,)
    written = sum(len(n.children) - 1 for end in ends for n in end.walk() if n.kind == "sum")
    parts = sp.preorder_traversal(sp.sympify(value, strict=True))
    kept = sum(len(part.args) - 1 for part in parts if isinstance(part, sp.Add))
    return written <= kept and not any(map(can_cancel, ends))
