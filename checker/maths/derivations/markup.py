"""Blanks the layout of a derivation: LaTeX environments, bullets, numbering and comments."""

import re

from lemmata.checker.maths.notation.remarks import as_line_break, as_spaces, without_numbering

COMMENT = re.compile(r"(?:#|(?<=\s)(?://|%)\s)(.*)")
_MARKUP = re.compile(
    r"\\(?:begin|end)\{(?:align|aligned|gather|gathered|equation|split|eqnarray)\*?\}"
    r"|[$`\"“”]|\\[\[\]()](?<!\\\\[\[\]()])|\\q?quad\b"
    rf"|{COMMENT.pattern}"
    r"|(?<!\S)\*\*(?=\S)|(?<=\S)\*\*(?=\.?[ \t\r]*$)"  # Markdown's bold
    r"|[∎□■✓✔✅\ufe0f]|^[ \t]*[-_=*]{3,}[ \t\r]*$|(?<=[ \t])\((?:a|i+|iv)\)(?=[ \t\r]*$)"
    r"|\bq\.?e\.?d\b\.?|\\(?:qed|blacksquare|square|checkmark)\b"
    r"|^[ \t]*(?:(?:step[ \t]*)?\d+[.:](?=\s)|\d+\)|\((?:\d|i+|iv)\)(?=[ \t])|[a-d]\)|•)"
    r"|(?:(?<=\s\s)|\.{3,}[ \t]*)\((?:\d|\*)\)(?=[ \t\r]*$)"  # an equation's number
    r"|(?<=\s)(?:\|[ \t]*[-+−*/:·×÷][^|\n]*|[(\[][*/·×÷].*[)\]][ \t\r]*)$"  # done to both sides
    r"|(?<=\s\s)[(\[]x [^-+*/=\n].*[)\]][ \t\r]*$"
    r"|\+[ \t]*(?:\\(?:text|mathrm)\{ ?const\w*\.?\}|const(?:ants?)?\b\.?)",
    re.MULTILINE | re.IGNORECASE,
)
_MATRIX = re.compile(r"\\begin\{(?:\w?matrix|cases|array)")
_TEXT = re.compile(r"(?<![_^])(?<![_^]\{)\\(?:text|textrm|mbox)\{([^{}]*)\}")
_BRACED = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"
_MARKED = re.compile(rf"\\(?:boxed|underbrace)\{{({_BRACED})\}}(?:_\{{{_BRACED}\}})?")
_BULLET = re.compile(r"^[ \t]*[-*][ \t]", re.MULTILINE)
_LET_BE = re.compile(r"(?i:(\blet +\S+ +))be\b")
_SPOKEN = {"times": "*", "plus": "+", "minus": "-", "over": "/", "equals": "="}
_OPERATOR = re.compile(rf"(?<=\s)(?:{'|'.join(_SPOKEN)})(?=\s)")


def without_markup(text: str) -> str:
    """Replace markup with spaces, so that every character that is left keeps its position."""
    if not _MATRIX.search(text):
        text = re.sub(r"\\\\", as_line_break, text).replace("&", " ")
    text = _MARKUP.sub(as_spaces, without_numbering(text.replace("&=", " =")))
    text = _MARKED.sub(lambda m: (" " * (m.start(1) - m.start()) + m[1]).ljust(len(m[0])), text)
    text = _TEXT.sub(lambda m: f"{m[1]} ".rjust(len(m[0])), text)
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) > 1 and all(map(_BULLET.match, lines)):
        text = _BULLET.sub(as_spaces, text)
    text = _LET_BE.sub(r"\1= ", text)
    return _OPERATOR.sub(lambda m: _SPOKEN[m[0]].ljust(len(m[0])), text)
