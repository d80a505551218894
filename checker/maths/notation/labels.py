"""Finds labels such as `dL/dw =`, `P(D|+) =` and `λ₁ =`, which name an answer and are not maths."""

import re
from typing import Literal

from lemmata.checker.maths.core import Token
from lemmata.checker.maths.core import TokenKind as T
from lemmata.checker.maths.notation.spelling import BOUNDARY, respelt

Wanted = Literal["scalar", "several", "equations"]

_LONGEST = 60
_WORDS = (T.NAME, T.UNKNOWN, T.ERROR, T.FUNCTION, T.CONSTANT)
_NAME = r"[^\W\d]\w*"
_DECORATED = re.compile(rf"({_NAME})(?:\^?\{{?\*\}}?)?")
_FUNCTION_OF = re.compile(r"[^\W\d]\w*\([\w,|]*\)|[^\W\d](?:\^\{?-?\d\}?)")
_D = r"(?:d|∂|\\partial)"
_DERIVATIVE = re.compile(rf"{_D}(\w+)/{_D}(\w+)|\\[dt]?frac\{{{_D}(\w+)\}}\{{{_D}(\w+)\}}")
# P(A) + P(B), E[X²] − E[X]²
_NOTATION = re.compile(r"[A-Z]\w*[(\[]")
_TUPLE = re.compile(rf"[(\[]({_NAME}\*?(?:,{_NAME}\*?)+)[)\]]")


def with_labels(tokens: list[Token], typed: str, wanted: Wanted) -> list[Token]:
    """Replace each label and its `=` by a `LABEL` token, whose text is the names that it gives.

    Where the answer is made of equations, `y = 2x` is one of them, and only the likes of
    `∂L/∂x = 2x - λ = 0` and `x: 2x = λ` have a label.
    """
    if not any(token.kind in (T.RELATION, T.COLON) for token in tokens):
        return tokens
    result: list[Token] = []
    starts_with_equals = tokens[0].kind == T.RELATION and tokens[0].text in "=≈"
    at = 1 if starts_with_equals and wanted != "equations" else 0
    while at < len(tokens):
        starts = not result or result[-1].kind in (T.COMMA, T.BREAK, T.OPEN, T.LABEL)
        if wanted == "several" and not starts and _runs_on(result, tokens[at : at + 2]):
            result.append(Token(T.COMMA, ",", tokens[at].position))
            starts = True
        end = _end_of_side(tokens, at) if starts else None
        names = None if end is None else _label(tokens, at, end, typed, wanted)
        # Between a label and the answer may stand a formula in the student's own letters.
        if end and names is None and result and result[-1].kind == T.LABEL and wanted == "scalar":
            names = "" if _is_foreign(tokens[at:end]) else None
        if end is not None and names is not None:
            if end + 1 == len(tokens):
                message = "The label is there, but the answer after it is missing."
                return [Token(T.ERROR, message, tokens[end].position)]
            result.append(Token(T.LABEL, names, tokens[at].position))
            at = end + 1
        else:
            result.append(tokens[at])
            at += 1
    return result


def _runs_on(before: list[Token], after: list[Token]) -> bool:
    """Whether a second label follows a value with only a space, as in `b=1 w=2`."""
    kinds = [token.kind for token in (before[0], before[-1], *after)]
    is_name = kinds[2] in (T.NAME, T.UNKNOWN) and after[0].spaced
    return is_name and kinds[:2] == [T.LABEL, T.NUMBER] and kinds[3:] == [T.RELATION]


def _end_of_side(tokens: list[Token], start: int, longest: int = _LONGEST) -> int | None:
    """The index of the `=` or `:` that ends what begins at `start`."""
    depth = 0
    for at, token in enumerate(tokens[start : start + longest], start):
        depth += (token.kind == T.OPEN) - (token.kind == T.CLOSE)
        if depth < 0 or (depth == 0 and token.kind in (T.COMMA, T.BREAK) and token.text != "&"):
            break
        if depth == 0 and token.kind in (T.RELATION, T.COLON):
            return at if token.text in "=≈∈:" and at > start else None
    return None


def _label(tokens: list[Token], start: int, end: int, typed: str, wanted: Wanted) -> str | None:
    side = tokens[start:end]
    if not any(token.kind in _WORDS for token in side):
        return None
    foreign = _is_foreign(side)
    if tokens[end].kind == T.COLON and wanted != "several":
        return "" if foreign or wanted == "equations" else None
    if wanted == "equations":
        return "" if foreign and _end_of_side(tokens, end + 1, len(tokens)) else None
    text = respelt(typed[side[0].position : tokens[end].position])[0]
    text = re.sub(rf"[\s&${BOUNDARY}]", "", text)
    if match := _DERIVATIVE.fullmatch(text):
        return "∂".join(name for name in match.groups() if name)
    if match := _TUPLE.fullmatch(text):
        return match[1].replace("*", "")
    is_one_word = len(side) == 1 or foreign or side[1].kind in (T.POWER, T.TIMES)
    if is_one_word and (match := _DECORATED.fullmatch(text)):
        return match[1]
    # `ln(2) = 0.69` and `e² = 7.4` are working; `p(x) =` and `σ² =` are labels.
    is_known = side[0].kind in (T.ROOT, T.CONSTANT) or (side[0].kind == T.FUNCTION and "(" in text)
    if _FUNCTION_OF.fullmatch(text) and not is_known:
        return ""
    is_name = (foreign or side[-1].kind == T.TIMES) and _is_one_term(side)
    is_notation = foreign and _NOTATION.match(text)
    return "" if is_name or is_notation or tokens[end].kind == T.COLON else None


def _is_foreign(side: list[Token]) -> bool:
    return any(token.kind in (T.UNKNOWN, T.ERROR) for token in side)


def _is_one_term(side: list[Token]) -> bool:
    """Whether it could be a name: `2y = 1` and `y + 1 = 2` do not say that y is 1 or 2."""
    depth = 0
    for before, token in zip([None, *side], side):
        depth += (token.kind == T.OPEN) - (token.kind == T.CLOSE)
        if depth == 0 and token.kind == T.SIGN and not (before and before.kind == T.POWER):
            return False
    return side[0].kind != T.NUMBER
