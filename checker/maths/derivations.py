"""Checks a chain of steps, each against the one before."""

import re
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from lemmata.checker.maths import shapes
from lemmata.checker.maths.arithmetic.exact import differentiated
from lemmata.checker.maths.arithmetic.intervals import Budget
from lemmata.checker.maths.comparison import Latitude, compare_with
from lemmata.checker.maths.forms import form
from lemmata.checker.maths.judgement.findings import Comparison
from lemmata.checker.maths.judgement.relations import links
from lemmata.checker.maths.limits import MAX_CHARACTERS, MAX_LINES, Unreadable
from lemmata.checker.maths.notation.labels import Wanted, with_labels
from lemmata.checker.maths.notation.names import RESTATED, Names, names_of
from lemmata.checker.maths.notation.parser import parse
from lemmata.checker.maths.notation.tokens import tokens_of
from lemmata.checker.maths.question import Question, Target, question_of
from lemmata.checker.maths.tree import Token

# What frames the steps without being one: it is blanked, so that positions still hold.
_FRAME = re.compile(
    r"\\(?:begin|end)\{(?:align|aligned|gather|gathered|equation|split|eqnarray)\*?\}"
    r"|\$|\\[\[\]](?<!\\\\[\[\]])|&(?=\s*[=<>])|#.*"
    r"|^[ \t]*(?:(?:step[ \t]*)?\d+[.:](?=\s)|\d+\)|(?:so|then|hence|thus|therefore)\b,?|∴)",
    re.MULTILINE | re.IGNORECASE,
)
_ARROW = re.compile(r"<=>|=+>|->|[⇒⇔⟹⟺→]|\\(?:implies|iff|[RL]\w*arrow|Longrightarrow|to)\b")


_SILENT = re.compile(r"(?:\\[A-Za-z]+\{?|[A-Za-z.]+\.)\Z")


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
        return len({step.latex for step in self.steps[: self.broken_at] if not step.restates})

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
    original = question = question_of(start, variables, (), ())
    names, wanted = names_of(tuple(question.variables)), question.targets[0].wanted
    try:
        pieces = list(_pieces(text, names, wanted))
        if len(pieces) > MAX_LINES:
            raise Unreadable(
                f"A derivation may have at most {MAX_LINES} steps.", pieces[MAX_LINES][0]
            )
    except Unreadable as problem:
        return Derivation((Step(text, 0, Comparison.refusing(problem)),))
    # Where the question is a derivative or a sum, the form that we worked out is no restatement.
    is_worked = isinstance(start, sp.Basic) and start.has(sp.Derivative, sp.Sum, sp.Integral)
    asked = None if is_worked else _form(original.targets[0])
    budget, steps = Budget(), list[Step]()
    for position, piece in pieces:
        comparison = compare_with(piece, question, Latitude(calculus=True), budget)
        if comparison.message == RESTATED and not steps and len(pieces) > 1:
            continue
        message = comparison.message.replace("the right answer", "the step before")
        where = position + (comparison.position or 0) if message else None
        comparison = replace(comparison, message=message, position=where)
        target, is_unworked = _as_target(piece, question)
        restates = is_unworked or (target is not None and _form(target) == asked)
        spelling = tuple(_form(target)) if target else None
        steps.append(Step(piece, position, comparison, restates, spelling))
        # Until a step breaks, the start is as good as the last, and has none of its holes.
        if target and (comparison.verdict == "different" or question is not original):
            question = Question(question.variables, [target])
    return Derivation(tuple(steps))


def _pieces(typed: str, names: Names, wanted: Wanted) -> Iterator[tuple[int, str]]:
    """Each step's position and text."""
    text = _FRAME.sub(lambda m: " " * len(m[0]), typed[: MAX_CHARACTERS + 1])
    text = _ARROW.sub(lambda m: "\n".ljust(len(m[0])), text)
    tokens = [*with_labels(tokens_of(text, names), text, wanted), Token("BREAK", "", len(text))]
    depth, piece = 0, list[Token]()
    for token, after in zip(tokens, [*tokens[1:], None]):
        if after and not _ends_step(token, after, piece, depth, wanted):
            depth = max(0, depth + (token.type == "OPEN") - (token.type == "CLOSE"))
            piece.append(token)
        elif piece:
            start = _start(text, piece[0].position)
            yield start, text[start : token.position].rstrip(" \t\r\n,")
            depth, piece = 0, []


def _ends_step(token: Token, after: Token, piece: list[Token], depth: int, wanted: Wanted) -> bool:
    if token.text == "\n" and piece:
        # A line that opens with = starts a step even after an unclosed bracket.
        wraps = depth or piece[-1].type in ("SIGN", "TIMES", "DIVIDE") or after.text == "+"
        return not wraps or (after.type == "RELATION" and wanted != "equations")
    is_equals = token.type == "RELATION" and token.text in "=≈" and wanted != "equations"
    return not depth and (is_equals or token.type in ("BREAK", "LABEL")) and token.text != "or"


def _start(text: str, first: int) -> int:
    r"""A step begins at its first token, or at the `np.` or `\left` that left none."""
    silent = _SILENT.search(text[max(0, first - 24) : first])
    return first - (len(silent[0]) if silent else 0)


def _as_target(text: str, question: Question) -> tuple[Target | None, bool]:
    """The step as the next one's expected answer, and whether it is one whole d/dx."""
    like, names = question.targets[0], names_of(tuple(question.variables))
    try:
        typed = parse(text, names, like.wanted, calculus=True).certain()
        tree = differentiated(typed, question.variables)
        if like.kind == "conditions":
            found = [link for chain in shapes.conditions(tree) for link in links(chain)]
            return Target(like.kind, conditions=found), False
        target = Target("table", [shapes.table(tree)]) if like.kind == "table" else None
    except Unreadable:
        return None, False
    return target, shapes.unwrapped(typed).kind == "derivative"


def _form(target: Target) -> list[Hashable]:
    entries = [entry for table in target.tables for entry in table.entries]
    return [form(node) for node in (*entries, *(c.gap for c in target.conditions))]
