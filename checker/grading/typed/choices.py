"""Reads which options a student picked."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

from lemmata.checker.grading.typed.marks import Mark
from lemmata.checker.maths import Unreadable, read
from lemmata.checker.submissions import answer_key
from lemmata.exercises.kit import Choice

_SYNONYMS = {"y": "yes", "true": "yes", "n": "no", "false": "no", "1": "yes", "0": "no"}
_REASON = re.compile(r"\s*(?:[,:;!(–—]|\.(?!\d)|\s-|\s(?:because|since|as|it)\b)", re.IGNORECASE)
_AROUND = " \t\n.!()[]{}'\"`*"
_LISTED = re.compile(r"[,;\n]")
_SPACED = re.compile(r"[\s,;]+")
_BETWEEN_GATES = re.compile(r"[,;&+\n]|(?<=\S) and (?=\w)")
_BETWEEN = re.compile(r"(?:[,;&+\n]|\band\b)+", re.IGNORECASE)


def mark_choice(part: Choice, text: str, expected: str | Collection[str]) -> Mark:
    picked = _picked(part, text)
    if not picked:
        return Mark("unreadable", message=f"Choose from: {', '.join(part.options)}.")
    wanted = {expected} if isinstance(expected, str) else set(expected)
    shown = rf"\text{{{', '.join(key for key in part.options if key in picked)}}}"
    if picked == wanted:
        return Mark("correct", shown)
    if isinstance(expected, str):
        return Mark("wrong", shown, "Choose just one." if len(picked) > 1 else "")
    advice = "does not belong" if picked - wanted else "is missing"
    return Mark("wrong", shown, f"At least one option {advice}.")


def _picked(part: Choice, text: str) -> set[str]:
    if whole := _option(part, text):
        return {whole}
    # Where AND is an option, it is not a word between options.
    between = _BETWEEN_GATES if _described(part, "and") else _BETWEEN
    ways = (_LISTED, _option), (between, _option), (_BETWEEN, _labelled), (_SPACED, _labelled)
    for separator, meaning in ways:
        pieces = {piece for piece in separator.split(text) if piece.strip()}
        if all(meaning(part, piece) for piece in pieces):
            return {key for piece in pieces if (key := meaning(part, piece))}
    # "Yes, because…" is an answer; "yes, or no" is not.
    first, *reason = _REASON.split(text, maxsplit=1)
    hedge = reason and re.match(r"\W*(?:or|and|maybe|i mean|actually)\b", reason[0], re.IGNORECASE)
    chosen = _labelled(part, first) or _described(part, first)
    return {chosen} if chosen and isinstance(part.expected, str) and not hedge else set()


def _option(part: Choice, text: str) -> str | None:
    """The option that `text` gives by its label, its words or its value, or as `b (its words)`."""
    if found := _labelled(part, text) or _described(part, text) or _valued(part, text):
        return found
    label, _, rest = text.strip().partition(" ")
    found, rest = _labelled(part, label.rstrip(":")), re.sub(r"^\((.*)\)$", r"\1", rest)
    return found if found == (_described(part, rest) or _valued(part, rest)) else None


def _labelled(part: Choice, text: str) -> str | None:
    labels = {word: key for word, key in _SYNONYMS.items() if key in part.options}
    labels |= {"0": "zero"} if "zero" in part.options else {}
    labels |= {answer_key(key): key for key in part.options}
    return labels.get(answer_key(text.strip(_AROUND)))


def _described(part: Choice, text: str) -> str | None:
    """An option's words, or those before its colon, as in `OR: (0, 1, 1, 1)`."""
    gist = _gist(text)
    return _only(
        key
        for key, words in part.options.items()
        if gist and gist in (_gist(words), _gist(words.partition(":")[0]))
    )


def _gist(words: str) -> str:
    words = re.sub(r"^(?:an?|the|it) ", "", words.strip().rstrip(".").casefold())
    return re.sub(r"[\s$\\_'\"`]|(?<=[a-z]{2})-(?=[a-z]{2})", "", words)


def _valued(part: Choice, text: str) -> str | None:
    values = {
        key: value for key, words in part.options.items() if (value := _value(words)) is not None
    }
    typed = _value(text) if values else None
    return _only(key for key, value in values.items() if value == typed)


@lru_cache(1024)
def _value(text: str) -> Any:
    try:
        return read(text).value
    except Unreadable:
        return None


def _only(keys: Iterable[str]) -> str | None:
    found = list(keys)
    return found[0] if len(found) == 1 else None
