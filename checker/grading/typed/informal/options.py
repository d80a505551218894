"""Reads which options a student picked."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from lemmata.checker.grading.typed.informal import words
from lemmata.checker.maths import Unreadable, read
from lemmata.checker.maths.core import MAX_CHARACTERS
from lemmata.checker.submissions import answer_key
from lemmata.exercises.kit import Choice

_SYNONYMS = {
    **dict.fromkeys(["y", "true", "1", "yeah", "yep", "yup", "yea", "of-course"], "yes"),
    **dict.fromkeys(["n", "false", "0", "nope", "nah", "of-course-not"], "no"),
}
_AROUND = " \t\n.!?()[]{}'\"`*"
_LISTED = re.compile(r"[,;\n]")
_SPACED = re.compile(r"(?:[\s,;&]|\band\b)+")
_BETWEEN_GATES = re.compile(r"[,;&+\n]|(?<=\S) and (?=\w)")
_BETWEEN = re.compile(r"(?:[,;&+\n]|\band\b)+", re.IGNORECASE)
_REASON = r"[:!(–—]|\.(?!\d)|\s-+\s|[-=]+>|\b(?:because|since|as|bc|cos|so|which|but)\b"
_CLAUSE_END = re.compile(rf"[,;)\n]|{_REASON}", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?i)^\W*(?:(?:i|i'd|i'll|would|you|we|should|think|say|guess|go|with|pick|choose|the|my|it"
    r"|it's|its|is|are|answers?|options?|only|just|both|definitely|always|remains|can|do|so|also|and)\b:?\s+)+"
)
_TAIL = re.compile(
    r"(?i)(?:\s+(?:only|too|ones?|kernels?|gates?|are|is|both|all|can|do|still|work|true|i|think))+$"
)
_ALL_BUT = re.compile(
    r"(?i)(?:all|every\w*)(?: of them| \w+)?,? (?:but|except(?: for)?|apart from)\b"
)
_MOST_CLAUSES = 40
_APPROVING = "true correct right fine possible valid"
_AFTER_NO = words.FILLERS - {"one", "such", "number", "value"} | {"change", "way"}


class Picked(NamedTuple):
    options: set[str]
    is_sure: bool = True  # whether enough was understood to call it wrong, if it is


_UNREAD = Picked(set())


def options_picked(part: Choice, text: str, statement: str) -> Picked:
    """Read the options that `text` gives. There are none if it cannot be understood."""
    if len(text) > MAX_CHARACTERS:
        return _UNREAD
    text = text.replace("’", "'")
    if listed := _listed(part, text):
        return Picked(listed)
    if words.HEDGE.search(text):
        return _UNREAD
    return _one(part, text, statement) if isinstance(part.expected, str) else _several(part, text)


def _listed(part: Choice, text: str) -> set[str]:
    """The options, if `text` holds nothing else."""
    if whole := _option(part, text):
        return {whole}
    # Where AND is an option, it is not a word between options.
    between = _BETWEEN_GATES if _described(part, "and") else _BETWEEN
    ways = (_LISTED, _option), (between, _option), (_BETWEEN, _labelled), (_SPACED, _labelled)
    for separator, meaning in ways:
        pieces = {_bare(part, piece) for piece in separator.split(text) if piece.strip()}
        if all(meaning(part, piece) for piece in pieces):
            return {key for piece in pieces if (key := meaning(part, piece))}
    letters = text.strip(_AROUND).lower()
    is_run_together = list(letters) == sorted({*letters} & part.options.keys())
    return set(letters) if is_run_together else set()


def _bare(part: Choice, text: str) -> str:
    """Remove an `I think it's` from before an option, and an `only` from after it."""
    return text if _option(part, text) else _TAIL.sub("", _LEAD_IN.sub("", text).strip(" .!"))


def _one(part: Choice, text: str, statement: str) -> Picked:
    """Read one option, named in a clause of its own or put in other words, with any reasons."""
    clauses = [clause.strip() for clause in _CLAUSE_END.split(text) if clause.strip()]
    named = {key for clause in clauses if (key := _named(part, clause))}
    if any(re.match(r"(?i)or\b", clause) for clause in clauses) or not clauses:
        return _UNREAD
    first, *rest = words.words_in(clauses[0]) or [""]
    if _labelled(part, first) in ("yes", "no") and rest and "or" not in rest:
        # `No bias means …` does not say no.
        is_answer = first != "no" or rest[0] in _AFTER_NO or words.is_negation(rest[0])
        if is_answer and rest[0] != "and" and len(first) > 1:
            named.add(_labelled(part, first) or "")
    opening = _named(part, clauses[0])
    if opening or part.options.keys() == {"yes", "no"}:
        return Picked(named if len(named) == 1 else set())
    reworded = _reworded(part, clauses[0], statement)
    if not reworded.options and not named:
        reworded = _reworded(part, text, statement)
    if len(named | reworded.options) != 1:
        return _UNREAD
    return Picked(named) if named else reworded


def _named(part: Choice, clause: str) -> str | None:
    """The option that a clause names. A lone 0, 1, y or n in a reason names none."""
    bare = _bare(part, clause)
    is_incidental = bare == clause and bare in ("0", "1", "y", "n")
    return None if is_incidental else _labelled(part, bare) or _described(part, bare)


def _reworded(part: Choice, text: str, statement: str) -> Picked:
    """The one option whose own words, which no other option has, are in `text`."""
    spoken = " ".join(words.words_in(text))
    found = set()
    for key, synonyms in part.synonyms.items():
        for synonym in synonyms:
            spoken, count = re.subn(rf"\b{re.escape(synonym.casefold())}\b", "", spoken)
            if count and any(map(str.isalpha, synonym)):
                found.add(key)
    wording = {key: _stems(f"{key} {description}") for key, description in part.options.items()}
    stems, matches = _stems(spoken), len(found)
    for key, own in wording.items():
        shared = {stem for other in wording.keys() - {key} for stem in wording[other]}
        if telling := stems & own - shared:
            found, matches = found | {key}, matches + len(telling)
    if len(found) != 1 or "or" in spoken.split():
        return _UNREAD
    (key,) = found
    is_negated = words.has_negation(spoken) or "no" in words.words_in(spoken)
    negates = words.has_negation(part.options[key]) or "no" in words.words_in(part.options[key])
    strange = stems - wording[key] - _stems(f"{statement} {part.prompt}")
    foreign = stems & set().union(*wording.values()) - wording[key]
    if (is_negated and not negates) or len(strange) > matches + 1 or foreign:
        return _UNREAD
    return Picked(found, is_sure=not strange and is_negated == negates)


def _stems(text: str) -> set[str]:
    """The words that carry meaning, cut short so that `repeats` is `repeating`."""
    plain = words.FILLERS - {"same", "all", "every"} | words.COPULAS | words.CIRCUMSTANCES
    spoken = words.words_in(re.sub(r"\\[A-Za-z]+", " ", text))
    kept = (word for word in spoken if word not in plain and (len(word) > 2 or word == "no"))
    return {re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)[:6] for word in kept}


def _several(part: Choice, text: str) -> Picked:
    """Read a list of options, with reasons after each or after them all."""
    if len(_CLAUSE_END.findall(text)) > _MOST_CLAUSES:
        return _UNREAD
    if all_but := _ALL_BUT.match(_LEAD_IN.sub("", text)):
        left_out, is_sure = _several(part, _LEAD_IN.sub("", text)[all_but.end() :])
        return Picked(part.options.keys() - left_out if left_out else set(), is_sure)
    remarks = []

    def without_remark(match: re.Match[str]) -> str:
        if _labelled(part, match[1]):
            return f" {match[1]} "
        remarks.append(match[1])
        return ""

    text = re.sub(r"\(((?:[^()]|\([^()]*\))*)\)", without_remark, text)
    picked: set[str] = set()
    for sentence in re.split(r"[;\n]|\.\s", text):
        found, reason = _list_with_reasons(part, sentence)
        picked |= found
        remarks.append(reason)
    # A remark may add an option or take one back, unless it only says why the others are out.
    offers = re.compile(r"(?i)(?:^|,|\b(?:or|also|plus))\s*(\w+)\W*$|\b(?:also|or|plus) (\w+)")
    for remark in remarks:
        is_denial = words.has_negation(remark)
        added = {_labelled(part, m[1] or m[2]) for m in offers.finditer(remark)} - {None, *picked}
        taken = {_labelled(part, w) for w in re.findall(r"(?i)\b(?:not|except) (\w+)\W*$", remark)}
        is_mislabelled = _described(part, remark) not in (None, *picked)  # as in `b (c's words)`
        if (added and not is_denial) or is_mislabelled or taken & picked:
            return _UNREAD
    mentioned = {_labelled(part, w) for remark in remarks for w in words.words_in(remark)}
    # A remark may also name another option in the student's own words.
    has_more = any(re.match(r"(?i)\W*(?:and|also|plus)\b", remark) for remark in remarks)
    return Picked(picked, is_sure=mentioned <= {None, *picked} and not has_more)


def _list_with_reasons(part: Choice, sentence: str) -> tuple[set[str], str]:
    """The options that a sentence lists, and the rest of it."""
    ends = re.compile(rf"(?i){_REASON}|,|\b(?:not|are|can|all|both|these|those|they)\b|$")
    for end in reversed(list(ends.finditer(sentence))[:32]):
        if found := _listed(part, sentence[: end.start()]):
            rest = sentence[end.start() :]
            if re.match(r"(?i)(?:are|can|all|both)\b.*(?:not|n't|fail|wrong|false|un\w+)", rest):
                break  # `a and c are not`
            said = re.match(r"(?i)(?:are|can) [\w ]+", rest)
            if said and _stems(said[0]) - _stems(f"{part.prompt} {_APPROVING}"):
                break  # `a and c are safe` may mean that they apply, or that they do not
            # In `b because …, e because …` the list goes on.
            more = re.search(rf"(?i)(?:,|\band\b)\s*(?:and )?(\w+ ?(?:{_REASON}).*)", rest)
            if more and not words.has_negation(rest[: more.start()]):
                others, last = _list_with_reasons(part, more[1])
                if others:
                    return found | others, f"{rest[: more.start()]} {last}"
            return found, rest
    return set(), f"and {sentence}" if sentence.strip() else ""


def _option(part: Choice, text: str) -> str | None:
    """The option that `text` gives by its label, its words or its value, or as `b (its words)`."""
    if found := _labelled(part, text) or _described(part, text) or _valued(part, text):
        return found
    label, _, rest = text.strip().partition(" ")
    found, rest = _labelled(part, label.rstrip(":")), re.sub(r"^\((.*)\)$", r"\1", rest)
    return found if found == (_described(part, rest) or _valued(part, rest)) else None


def _labelled(part: Choice, text: str) -> str | None:
    return _labels(part).get(answer_key(text.strip(_AROUND)))


@lru_cache(256)
def _labels(part: Choice) -> dict[str, str]:
    labels = {word: key for word, key in _SYNONYMS.items() if key in part.options}
    labels |= {"0": "zero"} if "zero" in part.options else {}
    labels |= {answer_key(word): key for key, others in part.synonyms.items() for word in others}
    return labels | {answer_key(key): key for key in part.options}


def _described(part: Choice, text: str) -> str | None:
    """The option whose wording is `text`, whole or up to a colon, as in `OR: (0, 1, 1, 1)`."""
    gist = _gist(text)
    gists = {key: (_gist(w), _gist(w.partition(":")[0])) for key, w in part.options.items()}
    return _only(key for key in gists if gist and gist in gists[key])


def _gist(wording: str) -> str:
    wording = re.sub(r"^(?:an?|the|it) ", "", wording.strip().rstrip(".").casefold())
    return re.sub(r"[\s$\\_'\"`]|(?<=[a-z]{2})-(?=[a-z]{2})", "", wording)


def _valued(part: Choice, text: str) -> str | None:
    values = {key: _value(wording) for key, wording in part.options.items()}
    values = {key: value for key, value in values.items() if value is not None}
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
