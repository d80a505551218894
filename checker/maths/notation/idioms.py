"""Rewrites a few turns of phrase, which span several tokens, in the grammar's own terms."""

import re
from dataclasses import replace

from lemmata.checker.maths.core import Token
from lemmata.checker.maths.core import TokenKind as T
from lemmata.checker.maths.notation.names import Names

_ANGLES = {"<": T.OPEN, ">": T.CLOSE}
_BRACKETS = (T.OPEN, T.CLOSE)
_WORD = re.compile(r"[A-Za-z]+")
_OPERANDS = (T.NUMBER, T.NAME)
_EDGES = (T.OPEN, T.CLOSE, T.LABEL, T.COMMA, T.BREAK)
_ESTIMATE = re.compile(r"(.+?)(?:_?hat|_?star|_(?:mle?|map|opt))", re.IGNORECASE)


def without_idioms(tokens: list[Token], *, scalar: bool) -> list[Token]:
    """Rewrite the idioms that may stand in any answer. `scalar` says that no list is wanted."""
    return _angle_brackets(_choosing(_among_numbers(tokens, scalar)))


def _among_numbers(tokens: list[Token], scalar: bool) -> list[Token]:
    """Rewrite `3 x 10^4`, Python's `2j`, and `1 000 000` where one value is wanted."""
    result: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], None]):
        last = result[-1] if result and result[-1].kind == T.NUMBER else None
        undeclared = token.text if last and token.kind == T.UNKNOWN else ""
        if undeclared == "x" and after and after.kind in (T.NUMBER, T.FRACTION):
            token = replace(token, kind=T.TIMES, text="*")
        elif undeclared == "j" and not token.spaced:
            token = replace(token, kind=T.CONSTANT, text="i")
        elif scalar and last and token.kind == T.NUMBER and _are_thousands(last, token):
            token = replace(result.pop(), text=last.text + token.text)
        result.append(token)
    return result


def _choosing(tokens: list[Token]) -> list[Token]:
    """Rewrite `9 choose 2` and `9C2`, if no neighbour might belong to an operand."""
    kinds = [T.OPEN, *(token.kind for token in tokens), T.CLOSE, T.CLOSE]
    result: list[Token] = []
    for at, token in enumerate(tokens):
        if at and kinds[at] in _OPERANDS and kinds[at - 1] in _EDGES:
            choose = replace(token, kind=T.OVER, text="binomial")
            is_word = (token.kind, token.text) == (T.FUNCTION, "binomial")
            is_letter = token.kind == T.UNKNOWN and re.fullmatch("C[0-9]+", token.text)
            if is_word and kinds[at + 2] in _OPERANDS and kinds[at + 3] in _EDGES:
                token = choose
            elif is_letter and kinds[at + 2] in _EDGES:
                result.append(choose)
                token = replace(token, kind=T.NUMBER, text=token.text[1:])
        result.append(token)
    return result


def _are_thousands(first: Token, second: Token) -> bool:
    if re.fullmatch(r"\d+\.(\d{3})+", first.text):
        return second.spaced and second.text.isdigit() and len(second.text) <= 3
    group = second.text.partition(".")[0]
    return second.spaced and first.text.isdigit() and group.isdigit() and len(group) == 3


def _angle_brackets(tokens: list[Token]) -> list[Token]:
    """Read `<a, b>` as brackets, since no inequality ends with its sign."""
    signs = [at for at, t in enumerate(tokens) if t.kind == T.RELATION and t.text in _ANGLES]
    if [tokens[at].text for at in signs] != ["<", ">"] or signs[1] != len(tokens) - 1:
        return tokens
    return [
        replace(token, kind=_ANGLES[token.text], text="⟨") if at in signs else token
        for at, token in enumerate(tokens)
    ]


def with_estimates_as_variables(tokens: list[Token], names: Names) -> list[Token]:
    """Rewrite `p̂ = k/n`, `p* = k/n` and `p_MLE = k/n` as equations for p."""
    end = next((at for at, token in enumerate(tokens) if token.kind == T.RELATION), 0)
    if not end:
        return tokens
    first, rest = tokens[0], "".join(token.text for token in tokens[1:end])
    name = first.text if first.kind == T.NAME and rest in ("*", "^*", "^{*{") else None
    if first.kind == T.UNKNOWN and not rest and (match := _ESTIMATE.fullmatch(first.text)):
        name = names.find(match[1])
    if not name or any(token.text == name for token in tokens[end:]):
        return tokens
    return [replace(first, kind=T.NAME, text=name), *tokens[end:]]


def with_arrow_as_equals(tokens: list[Token]) -> list[Token]:
    """Rewrite `w <- w - g` as `w = w - g`."""
    if len(tokens) < 4 or (tokens[1].text, tokens[2].text) != ("<", "-"):
        return tokens
    is_arrow = not tokens[2].spaced and tokens[3].spaced
    return [tokens[0], replace(tokens[1], text="="), *tokens[3:]] if is_arrow else tokens


def with_intervals_spelt_out(tokens: list[Token], typed: str, subjects: list[str]) -> list[Token]:
    """Rewrite `x in A U B` as `x ∈ A ∪ B`, and a bare `A U B` too if its variable is clear.

    It is clear when exactly one of the `subjects` does not occur in the answer.
    """
    spelt: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], None]):
        word = _WORD.match(typed, token.position)
        if word and spelt and after and after.kind in _BRACKETS:
            if word[0].lower() in ("u", "union") and spelt[-1].kind in _BRACKETS:
                token = replace(token, kind=T.BREAK, text="or") if token.kind != T.NAME else token
            elif word[0] == "in" and spelt[-1].kind == T.NAME:
                token = replace(token, kind=T.RELATION, text="∈")
        spelt.append(token)
    unnamed = [name for name in subjects if all(token.text != name for token in spelt)]
    is_bare = spelt and spelt[0].kind in _BRACKETS and all(t.kind != T.RELATION for t in spelt)
    if is_bare and len(unnamed) == 1:
        named = [Token(T.NAME, unnamed[0], 0), Token(T.RELATION, "∈", 0), *spelt]
        if all(token.text != "∈" for token in with_intervals_as_inequalities(named)):
            return named
    return spelt


def with_intervals_as_inequalities(tokens: list[Token]) -> list[Token]:
    """Rewrite `x ∈ A ∪ B` as the inequalities for A, `or` those for B."""
    if len(tokens) < 3 or tokens[1].text != "∈" or tokens[2].kind not in _BRACKETS:
        return tokens
    ends = [at for at, token in enumerate(tokens) if token.text == "or"]
    result: list[Token] = []
    for start, end in zip([1, *ends], [*ends, len(tokens)]):
        part = tokens[start + 1 : end]
        is_bare = part and part[0].kind in _BRACKETS
        result += _inequalities(tokens[:2] + part if is_bare else part) + tokens[end : end + 1]
    return result


def _inequalities(tokens: list[Token]) -> list[Token]:
    """Rewrite `x ∈ (a, b]` and `x ∈ ]a; b]` as `a < x ≤ b`."""
    kinds = [T.COMMA if token.text == ";" else token.kind for token in tokens]
    if len(kinds) < 7 or kinds[:2] != [T.NAME, T.RELATION] or kinds.count(T.COMMA) != 1:
        return tokens
    name, member, opener, *inside, closer = tokens
    if member.text != "∈" or not {opener.text, closer.text} <= {"(", "["}:
        return tokens
    comma = kinds.index(T.COMMA) - 3
    low, high = inside[:comma], inside[comma + 1 :]
    above, below = (
        Token(T.RELATION, "≤" if (end.text, end.kind) == ("[", inward) else "<", end.position)
        for end, inward in ((opener, T.OPEN), (closer, T.CLOSE))
    )
    left = [] if [token.text for token in low] == ["-", "∞"] else [*low, above]
    right = [] if "".join(token.text for token in high) in ("∞", "+∞") else [below, *high]
    return [*left, name, *right]
