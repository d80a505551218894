"""Rewrites a few turns of phrase, which span several tokens, in the grammar's own terms."""

import re
from dataclasses import replace

from lemmata.checker.maths.core.tree import Token, TokenKind
from lemmata.checker.maths.notation.names import Names

_ANGLES = {"<": TokenKind.OPEN, ">": TokenKind.CLOSE}
_BRACKETS = (TokenKind.OPEN, TokenKind.CLOSE)
_WORD = re.compile(r"[A-Za-z]+")
_OPERANDS = (TokenKind.NUMBER, TokenKind.NAME)
_EDGES = (TokenKind.OPEN, TokenKind.CLOSE, TokenKind.LABEL, TokenKind.COMMA, TokenKind.BREAK)
_ESTIMATE = re.compile(r"(.+?)(?:_?hat|_?star|_(?:mle?|map|opt))", re.IGNORECASE)


def without_idioms(tokens: list[Token], *, scalar: bool) -> list[Token]:
    return _angle_brackets(_choosing(_among_numbers(tokens, scalar)))


def _among_numbers(tokens: list[Token], scalar: bool) -> list[Token]:
    """`3 x 10^4`, Python's `2j`, and `1 000 000` where one value is wanted."""
    result: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], None]):
        last = result[-1] if result and result[-1].kind == TokenKind.NUMBER else None
        stranger = token.text if last and token.kind == TokenKind.UNKNOWN else ""
        if stranger == "x" and after and after.kind in (TokenKind.NUMBER, TokenKind.FRACTION):
            token = replace(token, kind=TokenKind.TIMES, text="*")
        elif stranger == "j" and not token.spaced:
            token = replace(token, kind=TokenKind.CONSTANT, text="i")
        elif scalar and last and token.kind == TokenKind.NUMBER and _are_thousands(last, token):
            token = replace(result.pop(), text=last.text + token.text)
        result.append(token)
    return result


def _choosing(tokens: list[Token]) -> list[Token]:
    """`9 choose 2` and `9C2`, with nothing beside them that they might take in."""
    kinds = [TokenKind.OPEN, *(token.kind for token in tokens), TokenKind.CLOSE, TokenKind.CLOSE]
    result: list[Token] = []
    for at, token in enumerate(tokens):
        if at and kinds[at] in _OPERANDS and kinds[at - 1] in _EDGES:
            choose = replace(token, kind=TokenKind.OVER, text="binomial")
            is_word = (token.kind, token.text) == (TokenKind.FUNCTION, "binomial")
            is_letter = token.kind == TokenKind.UNKNOWN and re.fullmatch("C[0-9]+", token.text)
            if is_word and kinds[at + 2] in _OPERANDS and kinds[at + 3] in _EDGES:
                token = choose
            elif is_letter and kinds[at + 2] in _EDGES:
                result.append(choose)
                token = replace(token, kind=TokenKind.NUMBER, text=token.text[1:])
        result.append(token)
    return result


def _are_thousands(first: Token, second: Token) -> bool:
    if re.fullmatch(r"\d+\.(\d{3})+", first.text):
        return second.spaced and second.text.isdigit() and len(second.text) <= 3
    group = second.text.partition(".")[0]
    return second.spaced and first.text.isdigit() and group.isdigit() and len(group) == 3


def _angle_brackets(tokens: list[Token]) -> list[Token]:
    """`<a, b>`: an inequality cannot begin with its sign."""
    signs = [
        at for at, t in enumerate(tokens) if t.kind == TokenKind.RELATION and t.text in _ANGLES
    ]
    if [tokens[at].text for at in signs] != ["<", ">"] or signs[1] != len(tokens) - 1:
        return tokens
    return [
        replace(token, kind=_ANGLES[token.text], text="⟨") if at in signs else token
        for at, token in enumerate(tokens)
    ]


def with_estimates_as_variables(tokens: list[Token], names: Names) -> list[Token]:
    """`p̂ = k/n`, `p* = k/n` and `p_MLE = k/n` are equations for p."""
    end = next((at for at, token in enumerate(tokens) if token.kind == TokenKind.RELATION), 0)
    if not end:
        return tokens
    first, rest = tokens[0], "".join(token.text for token in tokens[1:end])
    name = first.text if first.kind == TokenKind.NAME and rest in ("*", "^*", "^{*{") else None
    if first.kind == TokenKind.UNKNOWN and not rest and (match := _ESTIMATE.fullmatch(first.text)):
        name = names.find(match[1])
    if not name or any(token.text == name for token in tokens[end:]):
        return tokens
    return [replace(first, kind=TokenKind.NAME, text=name), *tokens[end:]]


def with_arrow_as_equals(tokens: list[Token]) -> list[Token]:
    """`w <- w - g`, where a value is wanted."""
    if len(tokens) < 4 or (tokens[1].text, tokens[2].text) != ("<", "-"):
        return tokens
    is_arrow = not tokens[2].spaced and tokens[3].spaced
    return [tokens[0], replace(tokens[1], text="="), *tokens[3:]] if is_arrow else tokens


def with_intervals_spelt_out(tokens: list[Token], typed: str, subjects: list[str]) -> list[Token]:
    """`x in A U B` is `x ∈ A ∪ B`. So is `A U B`, if x alone of the `subjects` is not in it."""
    spelt: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], None]):
        word = _WORD.match(typed, token.position)
        if word and spelt and after and after.kind in _BRACKETS:
            if word[0].lower() in ("u", "union") and spelt[-1].kind in _BRACKETS:
                token = (
                    replace(token, kind=TokenKind.BREAK, text="or")
                    if token.kind != TokenKind.NAME
                    else token
                )
            elif word[0] == "in" and spelt[-1].kind == TokenKind.NAME:
                token = replace(token, kind=TokenKind.RELATION, text="∈")
        spelt.append(token)
    unnamed = [name for name in subjects if all(token.text != name for token in spelt)]
    is_bare = (
        spelt and spelt[0].kind in _BRACKETS and all(t.kind != TokenKind.RELATION for t in spelt)
    )
    if is_bare and len(unnamed) == 1:
        named = [Token(TokenKind.NAME, unnamed[0], 0), Token(TokenKind.RELATION, "∈", 0), *spelt]
        if all(token.text != "∈" for token in with_intervals_as_inequalities(named)):
            return named
    return spelt


def with_intervals_as_inequalities(tokens: list[Token]) -> list[Token]:
    """`x ∈ A ∪ B` is `x ∈ A or x ∈ B`."""
    if len(tokens) < 2 or tokens[1].text != "∈":
        return tokens
    ends = [at for at, token in enumerate(tokens) if token.text == "or"]
    result: list[Token] = []
    for start, end in zip([1, *ends], [*ends, len(tokens)]):
        part = tokens[start + 1 : end]
        is_bare = part and part[0].kind in (TokenKind.OPEN, TokenKind.CLOSE)
        result += _inequalities(tokens[:2] + part if is_bare else part) + tokens[end : end + 1]
    return (
        result
        if len(tokens) > 2 and tokens[2].kind in (TokenKind.OPEN, TokenKind.CLOSE)
        else tokens
    )


def _inequalities(tokens: list[Token]) -> list[Token]:
    """`x ∈ (a, b]` and `x ∈ ]a; b]` are `a < x ≤ b`."""
    kinds = [TokenKind.COMMA if token.text == ";" else token.kind for token in tokens]
    if (
        len(kinds) < 7
        or kinds[:2] != [TokenKind.NAME, TokenKind.RELATION]
        or kinds.count(TokenKind.COMMA) != 1
    ):
        return tokens
    name, member, opener, *inside, closer = tokens
    if member.text != "∈" or not {opener.text, closer.text} <= {"(", "["}:
        return tokens
    comma = kinds.index(TokenKind.COMMA) - 3
    low, high = inside[:comma], inside[comma + 1 :]
    above, below = (
        Token(
            TokenKind.RELATION, "≤" if (end.text, end.kind) == ("[", inward) else "<", end.position
        )
        for end, inward in ((opener, TokenKind.OPEN), (closer, TokenKind.CLOSE))
    )
    left = [] if [token.text for token in low] == ["-", "∞"] else [*low, above]
    right = [] if "".join(token.text for token in high) in ("∞", "+∞") else [below, *high]
    return [*left, name, *right]
