"""Checks a chain of steps, each against the one before."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from lemmata.checker.maths import shapes
from lemmata.checker.maths.arithmetic.intervals import Budget
from lemmata.checker.maths.comparison import Latitude, compare_with
from lemmata.checker.maths.judgement.findings import Comparison
from lemmata.checker.maths.judgement.relations import links
from lemmata.checker.maths.limits import MAX_LINES, WORK, Unreadable
from lemmata.checker.maths.notation.labels import with_labels
from lemmata.checker.maths.notation.names import RESTATED, Names, names_of
from lemmata.checker.maths.notation.parser import parse
from lemmata.checker.maths.notation.tokens import tokens_of
from lemmata.checker.maths.question import Question, Target, question_of
from lemmata.checker.maths.tree import Node, Token

# What frames the steps without being one: it is blanked, so that positions still hold.
_FRAME = re.compile(
    r"\\(?:begin|end)\{(?:align|aligned|gather|gathered|equation|split|eqnarray)\*?\}"
    r"|\$|\\[\[\]](?<!\\\\[\[\]])|&(?=\s*[=<>])|#.*"
    r"|^[ \t]*(?:(?:step[ \t]*)?\d+[.:](?=\s)|\d+\)|(?:so|then|hence|thus|therefore)\b,?|∴)",
    re.MULTILINE | re.IGNORECASE,
)
_ARROW = re.compile(r"<=>|=+>|->|[⇒⇔⟹⟺→]|\\(?:implies|iff|[RL]\w*arrow|Longrightarrow|to)\b")


@dataclass(frozen=True)
class Step:
    text: str
    position: int
    """Where it starts in the typed text."""
    comparison: Comparison
    """With the step before it. Its `position` indexes the whole typed text."""
    restates: bool = False
    """Whether it only repeats the question."""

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
        """How many sound steps precede any broken one, not counting those that restate the question."""
        return sum(not step.restates for step in self.steps[: self.broken_at])

    @property
    def last(self) -> str:
        """The last step's text, or "" if there is none or it only restates the question."""
        return self.steps[-1].text if self.steps and not self.steps[-1].restates else ""


def check_derivation(text: str, start: Any, variables: Mapping[str, str]) -> Derivation:
    """Check steps that begin from `start`: one to a line or joined by `=`, or successive equations.

    >>> import sympy as sp
    >>> x = sp.Symbol("x")
    >>> check_derivation("(x + 1)(x + 1) = x² + 2x + 1 = x² + 3x", (x + 1) ** 2, {"x": "real"}).broken_at
    2
    """
    original = question = question_of(start, variables, (), ())
    names, wanted = names_of(tuple(question.variables)), question.targets[0].wanted
    try:
        pieces = list(_pieces(text, names, equations=wanted == "equations"))
        if len(pieces) > MAX_LINES:
            raise Unreadable(
                f"A derivation may have at most {MAX_LINES} steps.", pieces[MAX_LINES][0]
            )
    except Unreadable as problem:
        return Derivation((Step(text, 0, Comparison.refusing(problem)),))
    budget, steps = Budget(2 * WORK), list[Step]()
    for position, piece in pieces:
        comparison = compare_with(piece, question, Latitude(), budget)
        if comparison.message == RESTATED and not steps and len(pieces) > 1:
            continue
        message = comparison.message.replace("the right answer", "the step before")
        where = position + (comparison.position or 0) if message else None
        comparison = replace(comparison, message=message, position=where)
        target = _as_target(piece, names, question.targets[0])
        restates = target is not None and _form(target) == _form(original.targets[0])
        steps.append(Step(piece, position, comparison, restates))
        # After a sound step the start is as good, and free of any holes in the student's form.
        if target and (comparison.verdict == "different" or question is not original):
            question = Question(question.variables, [target])
    return Derivation(tuple(steps))


def _pieces(typed: str, names: Names, *, equations: bool) -> Iterator[tuple[int, str]]:
    """Each step's position and text."""
    text = _FRAME.sub(lambda m: " " * len(m[0]), typed)
    text = _ARROW.sub(lambda m: "\n".ljust(len(m[0])), text)
    tokens = with_labels(tokens_of(text, names), text, equations=equations)
    depth, piece = 0, list[Token]()
    for token, after in zip([*tokens, None], [*tokens[1:], None, None]):
        if token is not None:
            depth = max(0, depth + (token.type == "OPEN") - (token.type == "CLOSE"))
            is_equals = token.type == "RELATION" and token.text in "=≈" and not equations
            if depth or not (is_equals or token.type in ("BREAK", "LABEL")):
                piece.append(token)
                continue
            is_wrapped = piece and piece[-1].type in ("SIGN", "TIMES", "DIVIDE")
            if token.text == "\n" and (
                is_wrapped or (after and (after.type, after.text) == ("SIGN", "+"))
            ):
                continue
        if piece:
            yield (
                piece[0].position,
                *[text[_start(text, piece[0]) : token.position if token else None].strip()],
            )
        piece = []


def _start(text: str, first: Token) -> int:
    """A step begins at its first token, or at the `np.` or `\\left` that left none."""
    silent = re.search(
        r"(?:\\[A-Za-z]+\{?|[A-Za-z.]+\.)$", text[max(0, first.position - 24) : first.position]
    )
    return first.position - (len(silent[0]) if silent else 0)


def _as_target(text: str, names: Names, like: Target) -> Target | None:
    try:
        tree = parse(text, names, like.wanted).certain()
        if like.kind == "conditions":
            return Target(
                like.kind, conditions=[c for r in shapes.conditions(tree) for c in links(r)]
            )
        return Target("table", [shapes.table(tree)]) if like.kind == "table" else None
    except Unreadable:
        return None


def _form(target: Target) -> list[str]:
    entries = [entry for table in target.tables for entry in table.entries]
    return [_shape(node) for node in (*entries, *(c.gap for c in target.conditions))]


def _shape(node: Node) -> str:
    """The same for two spellings of one formula, in whatever order its terms and factors stand."""
    coefficient, factors = _factored(node)
    return f"{coefficient}*{'*'.join(sorted(factors))}"


def _factored(node: Node) -> tuple[Any, list[str]]:
    node = node.ungrouped()
    parts = node.children
    if node.kind == "number":
        return node.value, []
    if node.kind == "negative":
        coefficient, factors = _factored(parts[0])
        return -coefficient, factors
    if node.kind in ("product", "quotient"):
        total, factors = _factored(parts[0])
        for coefficient, more in map(_factored, parts[1:]):
            if node.kind == "quotient" and coefficient:
                coefficient, more = 1 / coefficient, [_inverse(factor) for factor in more]
            total, factors = total * coefficient, factors + more
        return total, factors
    if node.kind == "power" and parts[0].text == "e":
        return 1, [f"exp({_shape(parts[1])})^1"]
    if node.kind == "power" and not _factored(parts[1])[1]:
        base = _factored(parts[0])
        whole = (
            base[1][0][:-2]
            if base[0] == 1 and len(base[1]) == 1 and base[1][0].endswith("^1")
            else _shape(parts[0])
        )
        return 1, [f"{whole}^{_factored(parts[1])[0]}"]
    inside = [_shape(part) for part in parts]
    if node.kind == "sum":
        return 1, [f"({'+'.join(sorted(term for term in inside if term != '0*'))})^1"]
    return 1, [f"{node.text}({','.join(inside)})^1"]


def _inverse(factor: str) -> str:
    base, _, power = factor.rpartition("^")
    return f"{base}^{power[1:] if power.startswith('-') else '-' + power}"
