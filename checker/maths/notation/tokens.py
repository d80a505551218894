"""Cuts text into tokens. What it cannot read becomes an `ERROR` token, since a label may hold it."""

import re
from collections.abc import Iterator

from lemmata.checker.maths.limits import MAX_CHARACTERS, Unreadable
from lemmata.checker.maths.notation.names import RESTATED, Names
from lemmata.checker.maths.notation.spelling import BOUNDARY, respelt
from lemmata.checker.maths.notation.vocabulary import ENVIRONMENTS, SIGNS, UNEVALUATED, WORDS
from lemmata.checker.maths.tree import Token

_SIGNS = sorted((s for s in SIGNS if not re.fullmatch(r"\\[A-Za-z]+", s)), key=len, reverse=True)
_MODULES = r"np|numpy|math|sp|sympy|sym|scipy|special|linalg|torch|jnp|fractions"
_TOKEN = re.compile(
    rf"""
      (?P<space>    [^\S\n]+ | [$`] | ,\s*dtype\s*=\s*[\w.]+ | \.(?=[\s$`{BOUNDARY}]*\Z) )
    | (?P<nothing>  {BOUNDARY} | (?:(?:{_MODULES})\.)+(?=[A-Za-z]) )
    | (?P<number>   (?:[0-9]+(?:\.[0-9]*|\{{,\}}[0-9]+)? | \.[0-9]+) (?:[eE][-+]?[0-9]+)? )
    | (?P<turned>   \^T\b | \^\{{{BOUNDARY}?T{BOUNDARY}?\}} | \^{BOUNDARY}T\b | \.T\b )
    | (?P<begin>    \\begin\{{array\}}\{{[lcr|\ ]*\}} | \\(?:begin|end)\{{[A-Za-z]+\*?\}} )
    | (?P<index>    \\sqrt\s*\[ )
    | (?P<sign>     {"|".join(map(re.escape, _SIGNS))} )
    | (?P<command>  \\[A-Za-z]+ )
    | (?P<word>     [^\W\d_]\w* )
    | (?P<other>    . )
    """,
    re.VERBOSE | re.DOTALL,
)
_BRACKET = re.compile(rf"[{BOUNDARY}]*\(")

_Found = tuple[str, str, int]


def tokens_of(typed: str, names: Names) -> list[Token]:
    if len(typed) > MAX_CHARACTERS:
        raise Unreadable(f"An answer may have at most {MAX_CHARACTERS} characters.", MAX_CHARACTERS)
    text, origins = respelt(typed)
    tokens: list[Token] = []
    at, spaced = 0, False
    while match := _TOKEN.match(text, at):
        at = match.end()
        if match.lastgroup in ("space", "nothing"):
            spaced = spaced or match.lastgroup == "space"
            continue
        found = list(_meaning(match, names))
        if match.lastgroup == "number" and match[0][0] != "." and _wants_one_digit(tokens):
            found, at = [("NUMBER", match[0][0], 0)], match.start() + 1
        for kind, meaning, offset in found:
            tokens.append(Token(kind, meaning, origins[match.start() + offset], spaced))
            spaced = False
    return tokens


def _wants_one_digit(tokens: list[Token]) -> bool:
    r"""As in `\frac38`."""
    before = [token.type for token in tokens[-2:]]
    return before[-1:] == ["FRACTION"] or before == ["FRACTION", "NUMBER"]


def _meaning(match: re.Match[str], names: Names) -> Iterator[_Found]:
    text = match[0]
    match match.lastgroup:
        case "number":
            yield "NUMBER", text.replace("{,}", "."), 0
        case "word":
            yield from names.split(text, called=bool(_BRACKET.match(match.string, match.end())))
        case "turned":
            is_power = "T" in names.spellings and text != ".T"
            yield from [("POWER", "^", 0), ("NAME", "T", 0)] if is_power else [("POSTFIX", "T", 0)]
        case "index":
            yield from [("INDEXED", "", 0), ("OPEN", "[", len(text) - 1)]
        case "begin":
            side, name = re.findall(r"[A-Za-z]+", text)[:2]
            if name in ENVIRONMENTS:
                yield "OPEN" if side == "begin" else "CLOSE", ENVIRONMENTS[name], 0
            else:
                yield "ERROR", RESTATED if name == "vmatrix" else f"“{name}” is not known.", 0
        case _ if text in SIGNS:
            yield *SIGNS[text], 0
        case _ if text == r"\vulgar":
            yield "FRACTION", "vulgar", 0
        case _ if text.lstrip("\\") in UNEVALUATED:
            yield "ERROR", RESTATED, 0
        case "command" if text[1:] in WORDS:
            yield *WORDS[text[1:]], 0
        case "command" if variable := names.find(text[1:]):
            yield "NAME", variable, 0
        case _:
            shown = text[:24] if text.isprintable() else f"U+{ord(text[0]):04X}"
            yield "ERROR", f"“{shown}” has no meaning here.", 0
