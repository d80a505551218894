"""Finds labels such as `dL/dw =`, `P(D|+) =` and `λ₁ =`, which name an answer and are not maths."""

import re

from lemmata.checker.maths.notation.spelling import BOUNDARY, respelt
from lemmata.checker.maths.tree import Token

_LONGEST = 40
_WORDS = ("NAME", "UNKNOWN", "ERROR", "FUNCTION", "CONSTANT")
_NAME = r"[^\W\d]\w*"
_DECORATED = re.compile(rf"({_NAME})(?:\^?\{{?\*\}}?)?")
_FUNCTION_OF = re.compile(rf"[^\W\d]\w*\([\w,|]*\)|[^\W\d](?:\^\{{?-?\d\}}?)|d\w+/d\w+")
_TUPLE = re.compile(rf"[(\[]({_NAME}\*?(?:,{_NAME}\*?)+)[)\]]")


def with_labels(tokens: list[Token], typed: str, *, equations: bool) -> list[Token]:
    """Replace each label and its `=` by a `LABEL` token, whose text is the names that it gives.

    Where the answer is made of `equations`, `y = 2x` is one of them, and only the likes of
    `∂L/∂x = 2x - λ = 0` and `x: 2x = λ` have a label.
    """
    if not any(token.type in ("RELATION", "COLON") for token in tokens):
        return tokens
    result: list[Token] = []
    at = int(not equations and tokens[0].type == "RELATION" and tokens[0].text in "=≈")
    while at < len(tokens):
        starts = not result or result[-1].type in ("COMMA", "BREAK", "OPEN", "LABEL")
        end = _end_of_side(tokens, at) if starts else None
        if end is not None and (names := _label(tokens, at, end, typed, equations)) is not None:
            if end + 1 == len(tokens):
                message = "The label is there, but the answer after it is missing."
                return [Token("ERROR", message, tokens[end].position)]
            result.append(Token("LABEL", names, tokens[at].position))
            at = end + 1
        else:
            result.append(tokens[at])
            at += 1
    return result


def _end_of_side(tokens: list[Token], start: int, longest: int = _LONGEST) -> int | None:
    """The index of the `=` or `:` that ends what begins at `start`."""
    depth = 0
    for at, token in enumerate(tokens[start : start + longest], start):
        depth += (token.type == "OPEN") - (token.type == "CLOSE")
        if depth < 0 or (depth == 0 and token.type in ("COMMA", "BREAK") and token.text != "&"):
            break
        if depth == 0 and token.type in ("RELATION", "COLON"):
            return at if token.text in "=≈∈:" and at > start else None
    return None


def _label(tokens: list[Token], start: int, end: int, typed: str, equations: bool) -> str | None:
    side = tokens[start:end]
    if not any(token.type in _WORDS for token in side):
        return None
    if tokens[end].type == "COLON":
        return ""
    foreign = any(token.type in ("UNKNOWN", "ERROR") for token in side)
    if equations:
        return "" if foreign and _end_of_side(tokens, end + 1, len(tokens)) else None
    text = respelt(typed[side[0].position : tokens[end].position])[0]
    text = re.sub(rf"[\s&${BOUNDARY}]", "", text)
    if match := _TUPLE.fullmatch(text):
        return match[1].replace("*", "")
    is_one_word = len(side) == 1 or foreign or side[1].type in ("POWER", "TIMES")
    if is_one_word and (match := _DECORATED.fullmatch(text)):
        return match[1]
    if _FUNCTION_OF.fullmatch(text) and not any(token.type == "NUMBER" for token in side[-2:-1]):
        return ""
    return "" if (foreign or side[-1].type == "TIMES") and _is_one_term(side) else None


def _is_one_term(side: list[Token]) -> bool:
    """`2y = 1` and `y + 1 = 2` do not say that y is 1 or 2."""
    depth = 0
    for before, token in zip([None, *side], side):
        depth += (token.type == "OPEN") - (token.type == "CLOSE")
        if depth == 0 and token.type == "SIGN" and not (before and before.type == "POWER"):
            return False
    return side[0].type != "NUMBER"
