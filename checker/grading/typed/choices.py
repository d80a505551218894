"""Reads which options a student picked."""

import re
from collections.abc import Collection

from lemmata.checker.grading.typed.marks import Mark
from lemmata.checker.submissions import answer_key
from lemmata.exercises.kit import Choice

_SYNONYMS = {"y": "yes", "true": "yes", "n": "no", "false": "no", "1": "yes", "0": "no"}
_REASON = re.compile(r"\s*(?:[,.:;!(–—]|\s-|\s(?:because|since|as|it)\b)", re.IGNORECASE)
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
    spellings = {answer_key(words): key for key, words in part.options.items() if words}
    spellings |= {word: key for word, key in _SYNONYMS.items() if key in part.options}
    spellings |= {answer_key(key): key for key in part.options}

    def option(words: str) -> str | None:
        return spellings.get(answer_key(words.strip(" \t\n.!()[]{}'\"`*")))

    if whole := option(text):
        return {whole}
    for pieces in (_BETWEEN.split(text), re.split(r"[\s,;]+", text)):
        found = [option(piece) for piece in pieces if piece.strip()]
        if None not in found:
            return set(filter(None, found))
    # "Yes, because…" is an answer; "yes, or no" is not.
    first, *reason = _REASON.split(text, maxsplit=1)
    hedge = reason and re.match(r"\W*(?:or|and|maybe|i mean|actually)\b", reason[0], re.IGNORECASE)
    if isinstance(part.expected, str) and not hedge and (chosen := option(first)):
        return {chosen}
    return set()
