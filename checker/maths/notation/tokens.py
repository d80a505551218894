"""Cuts text into tokens. What it cannot read is an `ERROR` token, which a label may hold."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lemmata.checker.maths.core import MAX_CHARACTERS, Token, Unreadable
from lemmata.checker.maths.core import TokenKind as T
from lemmata.checker.maths.notation.layout import with_commas_read
from lemmata.checker.maths.notation.names import RESTATED, Names, Piece
from lemmata.checker.maths.notation.remarks import REMARK
from lemmata.checker.maths.notation.spelling import BOUNDARY, respelt
from lemmata.checker.maths.notation.vocabulary import ENVIRONMENTS, SIGNS, UNEVALUATED, UNITS, WORDS

_SIGNS = sorted((s for s in SIGNS if not re.fullmatch(r"\\[A-Za-z]+", s)), key=len, reverse=True)
_MODULES = r"np|numpy|math|sp|sympy|sym|scipy|special|linalg|torch|nn|functional|F|jnp|fractions"
_D = rf"{BOUNDARY}?(?:d|∂|\\partial){BOUNDARY}?"
_BY = rf"{_D}\s*{BOUNDARY}?[^\W\d]\w*"
_DERIVATIVE = rf"{_D}\s*/\s*{_BY} | \\[dt]?frac\s*\{{{_D}\}}\{{{_BY}{BOUNDARY}?\}}"
_CONDITION = r"(?:[(\[{]|\\\{)(?![^()]{0,80}\bif\b)[^()\[\]{}]{0,80}(?:[<>≤≥]|\\[lg]eq?\b)"
_TOKEN = re.compile(
    rf"""
      (?P<remark>   {REMARK} )
    | (?P<space>    [^\S\n]+ | [$`"“”] |  \.(?=[\s$`{BOUNDARY}]*\Z) )
    | (?P<ignored>  {BOUNDARY} | (?:(?:{_MODULES})\.)+(?=[A-Za-z]) )
    | (?P<indicator> (?:[1I]{BOUNDARY}?_|I|int){BOUNDARY}?(?={_CONDITION}) )
    | (?P<subject_to> s\.t\. | subject\ to\b | such\ that\b
                  | (?<=[),]\ )with(?=\ {BOUNDARY}?(?:λ|lamb?da)) )
    | (?P<derivative> {_DERIVATIVE} )
    | (?P<number>   (?:[0-9]+(?:_[0-9]{{3}})*(?:\.[0-9]+…|\.[0-9]*|(?:\{{,\}}[0-9]+)+)? | \.[0-9]+)
                    (?:(?<!…)[eE][-+]?[0-9]+)? )
    | (?P<exponent> (?: (?<=[0-9]\ )[eE]\ ? | (?<=[0-9])[eE]\  ) [-+][0-9]+ (?![\w.^(]) )
    | (?P<cross>    (?:(?<=[0-9)])|(?<=[0-9)]\ ))[xX](?=[0-9]) )
    | (?P<transpose> \^{BOUNDARY}?T\b | \^\{{{BOUNDARY}?T{BOUNDARY}?\}} | \.T\b | (?<=[\])])' )
    | (?P<positive> (?<=[\])]){BOUNDARY}?[_^](?:\{{\+\}}|(?<=_)\+) )
    | (?P<choose>   C(?=\([^(),]+,[^(),]+\)(?!\s*=)) )
    | (?P<dots>     \.\.\. )
    | (?P<begin>    \\begin\{{array\}}\{{[lcr|\ ]*\}} 
                  | \\(?:begin|end)\{{[A-Za-z]+\*?\}} (?:(?<=\*\}})\[[lcr]\])? )
    | (?P<index>    \\sqrt\s*\[ )
    | (?P<sign>     {"|".join(map(re.escape, _SIGNS))} )
    | (?P<command>  \\[A-Za-z]+ )
    | (?P<word>     [^\W\d_]\w* )
    | (?P<other>    . )
    """,
    re.VERBOSE | re.DOTALL,
)
_SPELLINGS = {"cross": SIGNS["*"], "positive": (T.POSTFIX, "₊"), "subject_to": (T.COMMA, "and")}
_WORD = re.compile(r"(?P<word>\w+)")
_INDEX = re.compile(r"\[([0-9]+)\]")
_END = re.compile(rf"[\s.$}}{BOUNDARY}]*\Z")
_BRACKET = re.compile(rf"[{BOUNDARY}]*\(")


def tokens_of(typed: str, names: Names) -> list[Token]:
    """Cut `typed` into tokens. Raises `Unreadable` only if it is too long."""
    if len(typed) > MAX_CHARACTERS:
        raise Unreadable(f"An answer may have at most {MAX_CHARACTERS} characters.", MAX_CHARACTERS)
    text, origins = respelt(typed)
    tokens: list[Token] = []
    at, spaced = 0, False
    while match := _TOKEN.match(text, at):
        at = match.end()
        if match.lastgroup in ("space", "remark", "ignored"):
            spaced = spaced or match.lastgroup == "space"
            continue
        if match.lastgroup in ("exponent", "cross") and not _joins_numbers(match, tokens, names):
            match = _WORD.match(text, match.start()) or match
            at = match.end()
        elif match.lastgroup == "exponent":
            tokens.append(_with_exponent(tokens.pop(), match[0]))
            spaced = False
            continue
        found = list(_meaning(match, names))
        index = _INDEX.match(text, at) if match.lastgroup == "word" else None
        if index and not names.find(match[0]) and (entry := names.find(match[0] + index[1])):
            at, found = index.end(), [(T.NAME, entry, 0)]
        elif tokens and _is_closing_unit(match, found):
            continue
        elif match.lastgroup == "number" and (letter := _variable_in(match[0], names)):
            at = match.start() + letter
            found = [(T.NUMBER, match[0][:letter].replace("_", ""), 0)]
        elif _is_cut_short(match, tokens):
            at = match.start() + 1
            found = names.split(match[0][0], called=False)
        for kind, meaning, offset in found:
            tokens.append(Token(kind, meaning, origins[match.start() + offset], spaced))
            spaced = False
    return tokens


def _is_closing_unit(match: re.Match[str], found: list[Piece]) -> bool:
    """Whether it is a last word that only says what is counted, as in `3 bits`."""
    is_unit = match[0].lower() in UNITS and found[0][0] == T.ERROR
    return is_unit and _END.match(match.string, match.end()) is not None


def _joins_numbers(match: re.Match[str], before: list[Token], names: Names) -> bool:
    """Whether the letter in `2.5 e-3` or `2.5x10^-3` belongs to the number, and is no variable."""
    letter = match[0][0].lower()
    if not before or any(name.lower().rstrip("_0123456789") == letter for name in names.variables):
        return False
    return letter == "x" or re.fullmatch(r"[0-9.]+", before[-1].text) is not None


def _with_exponent(number: Token, exponent: str) -> Token:
    """Join `2.5 e-3` into one number, but refuse `2 e-3`, which may mean 2e − 3."""
    exponent = exponent.replace(" ", "")
    if "." in number.text or exponent[0] == "E" or number.text == "1":
        return replace(number, text=number.text + exponent)
    options = f"{number.text}{exponent} or {number.text}*{exponent}"
    return Token(T.ERROR, f"This can be read in two ways. Write {options}.", number.position)


def _with_braced_commas(text: str) -> Piece:
    """Read a number with LaTeX's `{,}`, which is a decimal comma or separates thousands."""
    try:
        figure = with_commas_read(text.replace("{,}", ",").replace("_", ""), 0)
    except Unreadable as problem:
        return T.ERROR, problem.message, text.index(",")
    return (T.NUMBER, figure, 0) if figure else (T.ERROR, "This has too many commas.", 0)


def _variable_in(figure: str, names: Names) -> int | None:
    """Where the e stands in `2e-1` or `2e1`, if the question has a variable e or e1."""
    letter = re.search("[eE][0-9]*", figure)
    return letter.start() if letter and "{" not in figure and names.find(letter[0]) else None


def _is_cut_short(match: re.Match[str], tokens: list[Token]) -> bool:
    r"""Whether only the first character is meant, as in `\frac38` and `\frac z2`."""
    before = [token.kind for token in tokens[-2:]]
    if before[-1:] == [T.FRACTION]:
        return re.match(r"[0-9]|[^\W_][0-9]$", match[0]) is not None
    return before == [T.FRACTION, T.NUMBER] and match[0][0] in "0123456789"


def _meaning(match: re.Match[str], names: Names) -> Iterator[Piece]:
    text = match[0]
    match match.lastgroup:
        case "number" if "{,}" in text:
            yield _with_braced_commas(text)
        case "number":
            yield T.NUMBER, text.replace("_", ""), 0
        case group if group in _SPELLINGS:
            yield *_SPELLINGS[group], 0
        case "choose":
            yield (T.NAME, "C", 0) if names.find("C") else (T.FUNCTION, "binomial", 0)
        case "indicator":  # A condition in brackets is already worth 1 or 0.
            yield from [(T.NAME, "I", 0)] if text[0] == "I" and names.find("I") else []
        case "derivative":
            by = re.findall(rf"(?:d|∂|\\partial)[\s{BOUNDARY}]*(\w+)\W*$", text)[0]
            variable = names.find(by)
            yield (T.DERIVATIVE, variable, 0) if variable else (T.ERROR, RESTATED, 0)
        case "word":
            yield from names.split(text, called=bool(_BRACKET.match(match.string, match.end())))
        case "transpose" if text[0] == "^" and "T" in names.spellings:
            yield from [(T.POWER, "^", 0), (T.NAME, "T", 0)]
        case "transpose":
            yield T.POSTFIX, "'" if text == "'" else "T", 0
        case "index":
            yield from [(T.INDEXED, "", 0), (T.OPEN, "[", len(text) - 1)]
        case "begin":
            side, name = re.findall(r"[A-Za-z]+", text)[:2]
            if name in ENVIRONMENTS:
                yield T.OPEN if side == "begin" else T.CLOSE, ENVIRONMENTS[name], 0
            else:
                yield T.ERROR, RESTATED if name == "vmatrix" else f"“{name}” is not known.", 0
        case _ if text in SIGNS:
            yield *SIGNS[text], 0
        case _ if text.lstrip("\\") in UNEVALUATED:
            yield T.ERROR, RESTATED, 0
        case "command" if text[1:] in WORDS:
            yield *WORDS[text[1:]], 0
        case "command" if variable := names.find(text[1:]):
            yield T.NAME, variable, 0
        case _:
            shown = text[:24] if text.isprintable() else f"U+{ord(text[0]):04X}"
            yield T.ERROR, f"“{shown}” has no meaning here.", 0
