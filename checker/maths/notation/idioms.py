"""Rewrites a few turns of phrase, which span several tokens, in the grammar's own terms."""

from dataclasses import replace

from lemmata.checker.maths.tree import Token

_ANGLES = {"<": "OPEN", ">": "CLOSE"}


def without_idioms(tokens: list[Token], *, scalar: bool) -> list[Token]:
    return _angle_brackets(_among_numbers(tokens, scalar))


def _among_numbers(tokens: list[Token], scalar: bool) -> list[Token]:
    """`3 x 10^4`, Python's `2j`, and `1 000 000` where one value is wanted."""
    result: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], None]):
        last = result[-1] if result and result[-1].type == "NUMBER" else None
        stranger = token.text if last and token.type == "UNKNOWN" else ""
        if stranger == "x" and after and after.type in ("NUMBER", "FRACTION"):
            token = replace(token, type="TIMES", text="*")
        elif stranger == "j" and not token.spaced:
            token = replace(token, type="CONSTANT", text="i")
        elif scalar and last and token.type == "NUMBER" and _are_thousands(last, token):
            token = replace(result.pop(), text=last.text + token.text)
        result.append(token)
    return result


def _are_thousands(first: Token, second: Token) -> bool:
    group = second.text.partition(".")[0]
    return second.spaced and first.text.isdigit() and group.isdigit() and len(group) == 3


def _angle_brackets(tokens: list[Token]) -> list[Token]:
    """`<a, b>`: an inequality cannot begin with its sign."""
    signs = [at for at, t in enumerate(tokens) if t.type == "RELATION" and t.text in _ANGLES]
    if [tokens[at].text for at in signs] != ["<", ">"] or signs[1] != len(tokens) - 1:
        return tokens
    return [
        replace(token, type=_ANGLES[token.text], text="⟨") if at in signs else token
        for at, token in enumerate(tokens)
    ]


def with_intervals_as_inequalities(tokens: list[Token]) -> list[Token]:
    """`x ∈ (a, b]` is `a < x ≤ b`."""
    kinds = [token.type for token in tokens]
    if (
        kinds[:3] != ["NAME", "RELATION", "OPEN"]
        or kinds[-1] != "CLOSE"
        or kinds.count("COMMA") != 1
    ):
        return tokens
    name, member, opener, *inside, closer = tokens
    if member.text != "∈" or not {opener.text, closer.text} <= {"(", "["}:
        return tokens
    comma = kinds.index("COMMA") - 3
    low, high = inside[:comma], inside[comma + 1 :]
    above, below = (
        Token("RELATION", "<" if end.text == "(" else "≤", end.position) for end in (opener, closer)
    )
    left = [] if [token.text for token in low] == ["-", "∞"] else [*low, above]
    right = [] if "".join(token.text for token in high) in ("∞", "+∞") else [below, *high]
    return [*left, name, *right]
