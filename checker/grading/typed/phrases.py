"""Puts into plain maths the turns of phrase that only the part's own wording makes clear."""

import re

from lemmata.checker.maths.notation.names import names_of
from lemmata.checker.maths.notation.remarks import as_spaces
from lemmata.checker.maths.notation.vocabulary import UNITS, words
from lemmata.exercises.kit import Formula, Number, Witness
from lemmata.exercises.kit.parts import Part

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth"
_FIGURES = {
    word: str(value) for row in (_CARDINALS, _ORDINALS) for value, word in enumerate(words(row))
}
_NOUN = "|".join(sorted(UNITS))
_COUNT = re.compile(
    rf"(?:(?:in|after) )?(?:the )?(?:(?:epoch|step|iteration|round|pass) (?:number )?)?"
    rf"(?:([0-9]+)(?:st|nd|rd|th)?|({'|'.join(_FIGURES)}))(?: (?:{_NOUN}))?(?: wide)?\.?",
    re.IGNORECASE,
)
_CHANCE = re.compile(
    r"(?:about )?([0-9.]+|one) (?:chances? )?(?:in|out of) ([0-9]+(?:\.[0-9]+)?)\.?"
)
_MEASURE = re.compile(r"(?<=[0-9]) ?([kcm]?m|k?g|m?s)\b")
_SQUARE = re.compile(r"([0-9]+) ?(?:[x×]|by|\\times) ?\1(?: (?:pixels|outputs))?\.?")

_NAME = r"(?P<name>\\?[^\W\d]\w{0,12})"
_BELOW, _ABOVE = r"(?:<=?|≤|\\l(?:eq?|t)\b)", r"(?:>=?|≥|\\g(?:eq?|t)\b)"
_VALUE = r"(?P<value>[^<>≤≥]++)"
_UPPER = [
    re.compile(rf"\$?(?:0 *{_BELOW} *)?{_NAME} *{_BELOW}{_VALUE}"),
    re.compile(rf"(?:at most|up to|below|less than) {_VALUE}", re.IGNORECASE),
]
_LOWER = [
    re.compile(rf"\$?{_NAME} *{_ABOVE}{_VALUE}"),
    re.compile(rf"(?:at least|above|more than) {_VALUE}", re.IGNORECASE),
]
_ASKS_UPPER = re.compile(r"largest|greatest|upper|at most|max|<", re.IGNORECASE)
_ASKS_LOWER = re.compile(r"smallest|least|lower|\bmin|>", re.IGNORECASE)


def plainly(part: Part, text: str) -> str:
    """`text` without the phrase around its value. What is left of it keeps its position."""
    if isinstance(part, Number | Formula):
        text = _bound(part, text)
    if not isinstance(part, Number | Witness):
        return text
    if count := _COUNT.fullmatch(text):
        return count[1] or _FIGURES.get(count[2].lower(), text)
    if chance := _CHANCE.fullmatch(text):
        return f"{_FIGURES.get(chance[1], chance[1])}/{chance[2]}"
    return _without_measures(part, text)


def side_of_square(part: Part, text: str) -> str | None:
    """The 13 of `13 × 13`, if the part asks for a side or a size."""
    square = _SQUARE.fullmatch(text)
    return square[1] if square and _is_called(part, "side", "size") else None


def _is_called(part: Part, *nouns: str) -> bool:
    return any(word in nouns for word in re.findall("[a-z]+", part.name.lower()))


def _bound(part: Number | Formula, text: str) -> str:
    """The 0.2 of `η < 0.2`, if the part asks for a bound on that side."""
    if not _is_called(part, "bound", "limit") or not getattr(part.expected, "is_scalar", True):
        return text
    is_upper, is_lower = (bool(asks.search(part.prompt)) for asks in (_ASKS_UPPER, _ASKS_LOWER))
    names = names_of(tuple(getattr(part, "variables", ())))
    for pattern in () if is_upper == is_lower else _UPPER if is_upper else _LOWER:
        match = pattern.fullmatch(text)
        if match and not names.find(match.groupdict().get("name", "")):
            return match["value"].rjust(len(text))
    return text


def _without_measures(part: Part, text: str) -> str:
    """Only the prompt's own units go: 180 cm is not 180 where metres are asked for."""
    typed, asked = _MEASURE.findall(text), list(dict.fromkeys(_MEASURE.findall(part.prompt)))
    in_order = [unit for unit in asked if unit in typed] == list(dict.fromkeys(typed))
    if in_order or ("=" in text and set(typed) <= set(asked)):
        return _MEASURE.sub(as_spaces, text)
    return text
