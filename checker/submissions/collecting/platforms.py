"""Whose file is this? The names that Canvas, Moodle and Blackboard give to what they download."""

import os
import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from lemmata.checker.submissions import kinds
from lemmata.checker.submissions.collecting.receipts import read_receipt
from lemmata.checker.submissions.reading.reader import kind_of_text

Platform = Literal["plain", "canvas", "moodle", "blackboard"]


class ParsedName(NamedTuple):
    """What the name of one top-level file or folder says."""

    id: str
    file: str  # the student's own name for it; empty for their folder, or a receipt
    name: str = ""
    prefix: str = ""  # what the platform put before `file`
    late: bool = False
    attempt: str = ""  # ISO 8601
    upload: int = 0  # Canvas numbers its files in the order of arrival


_CANVAS = re.compile(
    r"(?P<prefix>(?P<early>LATE_)?(?P<name>.*?)_(?P<late>(?:LATE|late)_)?"
    r"(?P<id>[1-9]\d{0,19}|(?<=anon_)[A-Za-z\d]{5})_"
    r"(?:(?P<upload>[1-9]\d{0,19})_|(?=(?:text|link)\.html$)))(?P<file>.+)",
    re.S,
)
# In `group_3_101_9001_work.py`, the 3 is part of the group's name.
_CANVAS_GROUP = re.compile(
    r"(?P<prefix>(?P<early>)(?P<name>(?:[^\W\d]*_)?(?:group|team|pair)_\d\d?)_(?P<late>LATE_)?"
    r"(?P<id>[1-9]\d{0,19})_(?:(?P<upload>[1-9]\d{0,19})_|(?=(?:text|link)\.html$)))(?P<file>.+)",
    re.S,
)
# A file's own name, or a student's, may imitate the part that says whose it is.
_MOODLE = re.compile(r"((.*?)_(\d+)_assignsubmission_(?:file|onlinetext|[a-z]+)_?)(.*)", re.S)
_MOODLE_FOLDER = re.compile(r"((.*)_(\d+)_assignsubmission_[a-z]+_?)()", re.S)
_BLACKBOARD = re.compile(r"((.+?)_attempt_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d))(?:\.txt|_(.+))", re.S)
_MOODLE_DEFAULT_GROUP = re.compile(r"((([^_]+))_assignsubmission_[a-z]+_?)(.*)", re.S)  # has no id
GROUP_WORD = re.compile(
    r"(?i)(?<![^\W\d_])(?:team|pair|groupe?|grp|groep|grupp?[aeo]?|[eé]quip[eo]|группа)(?![^\W\d_])"
)


def recognise(
    names: dict[str, bool], text_of: Callable[[str], str]
) -> tuple[Platform, dict[str, ParsedName]]:
    """The platform, and a parsed for each top-level name that fits it. True marks a folder."""
    if parsed_names := _moodle(names):
        return "moodle", parsed_names
    if parsed_names := _blackboard(names, text_of):
        return "blackboard", parsed_names
    if parsed_names := _canvas(names):
        return "canvas", parsed_names
    return "plain", _plain(names, text_of)


def is_ignored(name: str) -> bool:
    """Of a top-level name. One that a platform gave stands for a student, however it ends."""
    if not kinds.is_ignored(name):
        return False
    if name.startswith(("._", "~$")):
        return True
    patterns = (_MOODLE,) if name.startswith(".") else (_MOODLE, _CANVAS, _BLACKBOARD)
    return not any(pattern.fullmatch(name) for pattern in patterns)


def is_group_name(name: str) -> bool:
    """Whether a name reads as a group's, in the languages that say group or team alike.

    >>> [is_group_name(name) for name in ("Gruppe 3", "teamalpha", "Ann Lee", "Grupper")]
    [True, True, False, False]
    """
    return bool(GROUP_WORD.search(name)) or name.startswith(("team", "group"))


def _is_most(count: int, names: dict[str, bool]) -> bool:
    """A few look-alikes in a plain folder do not make it a download."""
    return 2 * count >= sum(folder or kinds.holds_work(name) for name, folder in names.items())


def _moodle(names: dict[str, bool]) -> dict[str, ParsedName]:
    found = [names[n] and _MOODLE_FOLDER.fullmatch(n) or _MOODLE.fullmatch(n) for n in names]
    found += map(_MOODLE_DEFAULT_GROUP.fullmatch, names)
    parsed_names = {m[0]: ParsedName(m[3], m[4], m[2], m[1]) for m in reversed(found) if m}
    return parsed_names if _is_most(len(parsed_names), names) else {}


def _blackboard(names: dict[str, bool], text_of: Callable[[str], str]) -> dict[str, ParsedName]:
    found = list(filter(None, map(_BLACKBOARD.fullmatch, names)))
    if not found or not _is_most(len(found), names):
        return {}
    # Titles and user names may both hold `_`: a receipt says where one ends.
    shared = os.path.commonprefix([match[2] for match in found])
    title = shared[: shared.rfind("_") + 1]
    for match in [match for match in found if not match[5]][:1]:
        user = read_receipt(text_of(match[0])).user
        if user and match[2].endswith(f"_{user}") and shared.startswith(match[2][: -len(user)]):
            title = match[2].removesuffix(user)
    if GROUP_WORD.fullmatch(last := title[:-1].rpartition("_")[2]) and last != title[:-1]:
        title = title[: -len(last) - 1]  # `Team_1` and `Team_2` share more than the title
    return {
        m[0]: ParsedName(
            m[2].removeprefix(title),
            m[5] or "",
            prefix=m[1],
            attempt=f"{m[3]}T{m[4].replace('-', ':')}",
        )
        for m in found
    }


def _canvas(names: dict[str, bool]) -> dict[str, ParsedName]:
    parsed_names = {
        m[0]: ParsedName(
            m["id"],
            m["file"],
            "" if m["name"] == "anon" else m["name"],
            m["prefix"],
            bool(m["late"] or m["early"]),
            upload=int(m["upload"] or 0),
        )
        for m in (_CANVAS_GROUP.fullmatch(name) or _CANVAS.fullmatch(name) for name in names)
        if m
    }
    # `hw_2026_10_ann.py` and `hw_2026_10_bob.py` fit the pattern, but are not one student's.
    uploads = [(parsed.id, parsed.upload) for parsed in parsed_names.values() if parsed.upload]
    people = {(parsed.id, parsed.name) for parsed in parsed_names.values()}
    if len(people) > len({id for id, _ in people}):
        return {}
    counters = all(re.fullmatch(r"\d\d?|20\d\d", id) for id, _ in people)
    one_name = len({name or id for id, name in people}) == 1
    # A true download repeats an upload's number too, once a file is unzipped or converted in it.
    if len(set(uploads)) < len(uploads) and (counters or one_name):
        return {}
    if counters and one_name and len(people) < len(parsed_names):
        return {}
    return parsed_names if _is_most(len(parsed_names), names) else {}


def _plain(names: dict[str, bool], text_of: Callable[[str], str]) -> dict[str, ParsedName]:
    def holds_work(name: str) -> bool:
        if not name.casefold().endswith(".txt") or name.casefold().startswith("readme"):
            return kinds.holds_work(name)
        return kinds.holds_work(name) or kind_of_text(name, text_of(name), set()) != "other"

    parsed_names = {
        name: ParsedName(name, "", prefix=name) for name, folder in names.items() if folder
    }
    stems = {name: kinds.stem_of(name) for name in names if name not in parsed_names}
    work = set(filter(holds_work, stems))
    owners = {*parsed_names, *(stems[name] for name in work)}
    for name, stem in stems.items():
        shorter = re.sub(r"(?i)[ ._-]answers?$", "", stem)
        stem = shorter if shorter in owners or shorter != stem and name in work else stem
        if (stem in owners or name in work) and stem.casefold() not in ("answers", ""):
            parsed_names[name] = ParsedName(stem, name, prefix=stem)
    return parsed_names
