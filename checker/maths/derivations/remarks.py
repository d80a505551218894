"""Finds a false equation in the remarks, comments and side lines of a derivation.

Such an equation is no step, so nothing else checks it. It may be a condition or an assignment,
as in `when y = t` or `w = w + 2μex`, and then it need not be true.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from lemmata.checker.maths.core import Kind, Unreadable
from lemmata.checker.maths.derivations.checker import StepChecker
from lemmata.checker.maths.derivations.formulas import FormulaReader, Line, ParsedFormula, Unread
from lemmata.checker.maths.derivations.lines import Piece, chains_of
from lemmata.checker.maths.derivations.markup import COMMENT

_NOT_STATED = re.compile(
    r"(?i)\b(?:when\w*|iff?|unless|set\w*|put\w*|subs?|substitut\w*|plug\w*|replac\w*|solv\w*"
    r"|need|want|differentiat\w*|deriv\w*|slope|not|would)\b|→|->|\b(?:of|for|at) (?:$|\w+ ?=)"
)
_CONCLUDED = re.compile(r"(?i)\b(?:so|hence|thus|therefore)\b\W*$")
_OPEN_DERIVATIVE = re.compile(r"([d∂] ?/ ?[d∂]\w+) +(.+)")


def first_false_remark(text: str, checker: StepChecker) -> Piece | None:
    """`checker` has followed the steps of `text`."""
    reader = FormulaReader(checker.variables, {}, "scalar")
    steps = {step.position for step in checker.steps if not step.is_aside}
    for line in [*checker.lines, *_comments(text, reader)]:
        lead = text[: line.chain.pieces[0].position].rpartition("\n")[2]
        lead = re.split(r"[;(#]", lead)[-1]
        for lefts, rights in pairwise([*_derivative_label(line, reader), *line.readings]):
            left, right = lefts[0], rights[0]
            if steps & {left.piece.position, right.piece.position}:
                continue
            if any(_is_true(a, b, checker) for a in lefts for b in rights):
                continue
            if not _NOT_STATED.search(lead) and _is_stated(left, right, lead, checker):
                start = left.piece.position
                return Piece(start, " ".join(text[start : right.piece.end].split()))
    return None


def _comments(text: str, reader: FormulaReader) -> list[Line]:
    """Read the comments, which the steps leave out, in their places in `text`."""
    kept = ""
    for comment in COMMENT.finditer(text):
        kept = kept.ljust(comment.start(1)) + comment[1] + "\n"
    with suppress(Unreadable):
        return reader.lines(chains_of(kept, reader.names))
    return []


def _derivative_label(line: Line, reader: FormulaReader) -> Iterator[list[ParsedFormula]]:
    """Read the `d/dy ln y` of `d/dy ln y = 1/y`, which the steps take for a label."""
    first = line.chain.pieces[0]
    if line.label and (match := _OPEN_DERIVATIVE.fullmatch(first.text)):
        readings = reader.read(Piece(first.position, f"{match[1]} ({match[2]})"))
        if not isinstance(readings, Unread):
            yield readings


def _is_true(left: ParsedFormula, right: ParsedFormula, checker: StepChecker) -> bool:
    """Whether it is an identity, a rounding, or so for every value of a variable that has few."""
    if checker.agree(left.table, right.table) or checker.rounds(right, left):
        return True
    return any(checker.agree_at(left.table, right.table, *case) for case in checker.values.items())


def _is_stated(left: ParsedFormula, right: ParsedFormula, lead: str, checker: StepChecker) -> bool:
    """Whether an equation that is not always true claims to be, rather than setting a variable."""
    if not (left.names or right.names):
        return False
    if left.is_variable and not right.names:
        (name,) = left.names
        if possible := checker.values.get(name):
            return not any(checker.agree_at(left.table, right.table, name, [v]) for v in possible)
        rounded = {step.position for step in checker.skipped if step.doubt == "rounding"}
        is_rounded = right.piece.position in rounded
        is_unknown = checker.answer_key.targets[0].kind == "conditions"
        return is_unknown and not is_rounded and bool(_CONCLUDED.search(lead))
    if left.typed.kind == Kind.NAME and left.is_variable:
        is_update = right.text.startswith(left.text)
        return not (is_update or _CONCLUDED.search(lead))
    return True
