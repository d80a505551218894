"""Cuts a typed derivation into chains of steps, leaving out the words around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lemmata.checker.maths.limits import MAX_CHARACTERS, MAX_STEPS, Unreadable
from lemmata.checker.maths.notation.labels import Wanted, with_labels
from lemmata.checker.maths.notation.names import Names
from lemmata.checker.maths.notation.remarks import as_line_break, as_spaces
from lemmata.checker.maths.notation.tokens import tokens_of
from lemmata.checker.maths.tree import Token

# What frames the steps without being one.
_FRAME = re.compile(
    r"\\(?:begin|end)\{(?:align|aligned|gather|gathered|equation|split|eqnarray)\*?\}"
    r"|\$|\\[\[\]](?<!\\\\[\[\]])|&(?=\s*[=<>])|#.*|[∎□✓✔]|\bq\.?e\.?d\b\.?|\\(?:qed|blacksquare)\b"
    r"|^[ \t]*(?:(?:step[ \t]*)?\d+[.:](?=\s)|\d+\)|(?:let|where)\b)"
    r"|(?<=\s)\|[ \t]*[-+−*/:·×÷][^|\n]*$",  # what is done to both sides
    re.MULTILINE | re.IGNORECASE,
)
_ARROW = re.compile(
    r"<=>|=+>|->|[⇒⇔⟹⟺→∴]|\\(?:implies|iff|[RL]\w*arrow|Longrightarrow|to|therefore)\b"
    r"|\b(?i:(?:and\ )?(?:so|then|hence|thus|therefore)|(?:which\ )?gives|giving)\b,?"
)
_WORDS = r"[A-Za-z][A-Za-z ,'’-]{1,200}"
_REMARK = re.compile(
    rf"(?:^[ \t]*(?P<line>{_WORDS})[.:]?|(?<=[ &])&*(?:\\q?quad ?)?"
    rf"(?:\((?P<plain>{_WORDS})\)|\\text\{{ ?\(?(?P<latex>{_WORDS})\)?\}}))"
    r"(?=[ \t\r]*(?:$|\\\\))",
    re.MULTILINE,
)
_SILENT = re.compile(r"(?:\\[A-Za-z]+\{?|[A-Za-z.]+\.)\Z")


@dataclass(frozen=True)
class Piece:
    position: int
    text: str


@dataclass
class Chain:
    """Steps joined by `=`, on one line or several."""

    label: str = ""
    """As typed, without spaces."""
    pieces: list[Piece] = field(default_factory=list)


def chains_of(typed: str, names: Names, wanted: Wanted) -> list[Chain]:
    text = _REMARK.sub(lambda m: _without_prose(m, names), typed[: MAX_CHARACTERS + 1])
    text = _FRAME.sub(as_spaces, text)
    text = _ARROW.sub(as_line_break, text)
    chains = [chain for chain in _chains(text, names, wanted) if chain.pieces]
    pieces = [piece for chain in chains for piece in chain.pieces]
    if len(pieces) > MAX_STEPS:
        message = f"A derivation may have at most {MAX_STEPS} steps."
        raise Unreadable(message, pieces[MAX_STEPS].position)
    return chains


def _without_prose(match: re.Match[str], names: Names) -> str:
    """A line, or a bracket at the end of one, that holds only words is a remark."""
    words = re.findall("[A-Za-z]{3,}", match[match.lastgroup or 0])
    is_prose = any(names.split(word, called=False)[0][0] == "ERROR" for word in words)
    return as_spaces(match) if is_prose else match[0]


def _chains(text: str, names: Names, wanted: Wanted) -> Iterator[Chain]:
    tokens = [*with_labels(tokens_of(text, names), text, wanted), Token("BREAK", "", len(text))]
    depth, piece, chain, is_joined = 0, list[Token](), Chain(), False
    for token, after in zip(tokens, [*tokens[1:], None]):
        if after and not _ends_step(token, after, piece, depth, wanted):
            depth = max(0, depth + (token.type == "OPEN") - (token.type == "CLOSE"))
            piece.append(token)
            continue
        if piece:
            if chain.pieces and not is_joined:
                yield chain
                chain = Chain()
            start = _start(text, piece[0].position)
            chain.pieces.append(Piece(start, text[start : token.position].rstrip(" \t\r\n,")))
            depth, piece, is_joined = 0, [], False
        is_joined = is_joined or token.type == "RELATION"
        if token.type == "LABEL" and after:
            yield chain
            chain = Chain("".join(text[token.position : after.position].partition("=")[0].split()))
    yield chain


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
