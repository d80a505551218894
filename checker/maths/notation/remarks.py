"""Recognises what people write around an answer that adds nothing to its meaning."""

import re

from lemmata.checker.maths.notation.spelling import BOUNDARY

_END = rf"(?=[\s.$`{BOUNDARY}]*\Z)"
ACCURACY = r"\d+\ ?(?:d\.?\ ?p|s\.?\ ?f|decimals?(?:\ places?)?|sig[a-z]*\.?\ fig[a-z]*)\b\.?"
_KINDS = r"(?:(?:local|global)\ )?(?:max|min)(?:imum)?|saddle(?:\ point)?"

REMARK = rf"""
      \#[^\n]* | [✓✔∎] | \\checkmark\b
    | \A[\s${BOUNDARY}]*(?:
          return\b | =+> | [⇒⟹∴] | \\(?:Rightarrow|implies|therefore)\b
        | (?i:(?:the|my|final|answer|it)\ (?:[a-z]+\ ){{0,6}}?(?:is|are|equals)\b:?)
        | (?i:so|hence|thus|therefore)\b,?
      )
    | &(?=\s*(?:[=<>≤≥≈]|\\[lg]eq?\b|\\approx))
    | \.(?=[\s{BOUNDARY}]*\\(?:end|cr)\b)
    | ,\s*(?:dtype|requires_grad|grad_fn)\s*=\s*<?[\w.]+>?
    | \.(?:reshape\(\(?(?:-1,\ ?1|1,\ ?-1)\)?\) | tolist\(\) | astype\((?:np\.)?float(?:64)?\))
    | \((?:{_KINDS} | (?:twice|double|repeated|multiplicity)[\w\ ]*)\)
    | \((?:(?:rounded\ )?to\ )?{ACCURACY}\) | (?:rounded\ )?to\ {ACCURACY}
    | \((?:including|counting)\ [a-z\ ]+\)
    | ,?\ ?where\ \w+\ is\ the\ [a-z\ -]+{_END}
"""
"""A pattern for any remark, to be compiled with `re.VERBOSE`."""

_NUMBERINGS = [
    re.compile(r"^[ \t]*\(?(\d)[.)](?=[ \t])", re.MULTILINE),
    re.compile(r"(?<=[ \t])\((\d)\)(?=[ \t\r]*$)", re.MULTILINE),
]


def as_spaces(match: re.Match[str]) -> str:
    """A replacement of the same length, so that positions in the text still hold."""
    return " " * len(match[0])


def as_line_break(match: re.Match[str]) -> str:
    return "\n".ljust(len(match[0]))


def without_numbering(text: str) -> str:
    """Blanks the (1), (2), … before or after each line of a system."""
    for numbering in _NUMBERINGS if "\n" in text else ():
        numbers = "".join(numbering.findall(text))
        if len(numbers) > 1 and "123456789".startswith(numbers):
            return numbering.sub(as_spaces, text)
    return text
