"""Recognises the file names in a course platform's download, and tells whose each file is.

To add a platform, add its name to `Platform`, write a function that parses its file names, as
`_moodle` does, and list that function in `_PLATFORMS`.
"""

import os
import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from lemmata.checker.submissions import kinds
from lemmata.checker.submissions.collecting.receipts import read_receipt
from lemmata.checker.submissions.reading.reader import kind_of_text

Platform = Literal["plain", "canvas", "moodle", "blackboard"]


class ParsedName(NamedTuple):
    """What the name of a top-level file or folder tells: whose it is, and which upload."""

    id: str
    file: str  # the student's own name for it; empty for their folder, or a receipt
    name: str = ""
    prefix: str = ""  # what the platform put before `file`
    late: bool = False
    attempt: str = ""  # its time in ISO 8601. With no `file`, this names a receipt
    upload: int = 0  # Canvas numbers its files in the order of arrival


ParsedNames = dict[str, ParsedName]
TopLevel = dict[str, bool]  # each top-level name of a download, and whether it is a folder
TextOf = Callable[[str], str]  # gives the text of a top-level file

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


def recognise(names: TopLevel, text_of: TextOf) -> tuple[Platform, ParsedNames]:
    """Return the platform that made a download, and what each name that fits it says."""
    work = sum(is_folder or kinds.holds_work(name) for name, is_folder in names.items())
    for platform, (_, parse) in _PLATFORMS.items():
        found = parse(names, text_of)
        if found and 2 * len(found) >= work:  # a few names can fit by chance in a plain folder
            return platform, found
    return "plain", _plain(names, text_of)


def is_ignored(name: str) -> bool:
    """Whether to skip a top-level name. One that a platform gave is kept, however it ends."""
    if name.startswith(("._", "~$")):
        return True
    patterns = [_MOODLE] if name.startswith(".") else [each for each, _ in _PLATFORMS.values()]
    return kinds.is_ignored(name) and not any(each.fullmatch(name) for each in patterns)


def is_group_name(name: str) -> bool:
    """Whether a name looks like a group's: it has a word for group or team in some language.

    >>> [is_group_name(name) for name in ("Gruppe 3", "teamalpha", "Ann Lee", "Grupper")]
    [True, True, False, False]
    """
    return bool(GROUP_WORD.search(name)) or name.startswith(("team", "group"))


def _moodle(names: TopLevel, _text_of: TextOf) -> ParsedNames:
    found = {}
    for name, is_folder in names.items():
        as_folder = _MOODLE_FOLDER.fullmatch(name) if is_folder else None
        if m := as_folder or _MOODLE.fullmatch(name) or _MOODLE_DEFAULT_GROUP.fullmatch(name):
            found[name] = ParsedName(id=m[3], file=m[4], name=m[2], prefix=m[1])
    return found


def _blackboard(names: TopLevel, text_of: TextOf) -> ParsedNames:
    found = list(filter(None, map(_BLACKBOARD.fullmatch, names)))
    # Titles and user names may both hold `_`: a receipt says where one ends.
    shared = os.path.commonprefix([match[2] for match in found])
    title = shared[: shared.rfind("_") + 1]
    if receipt := next((match for match in found if not match[5]), None):
        user = read_receipt(text_of(receipt[0])).user
        if user and receipt[2].endswith(f"_{user}") and shared.startswith(receipt[2][: -len(user)]):
            title = receipt[2].removesuffix(user)
    start, separator, last_word = title[:-1].rpartition("_")
    if separator and GROUP_WORD.fullmatch(last_word):
        title = start + separator  # `Team_1` and `Team_2` share more than the title
    parsed_names = {}
    for m in found:
        user, time = m[2].removeprefix(title), f"{m[3]}T{m[4].replace('-', ':')}"
        parsed_names[m[0]] = ParsedName(user, m[5] or "", prefix=m[1], attempt=time)
    return parsed_names


def _canvas(names: TopLevel, _text_of: TextOf) -> ParsedNames:
    found = {}
    for name in names:
        if m := _CANVAS_GROUP.fullmatch(name) or _CANVAS.fullmatch(name):
            student = "" if m["name"] == "anon" else m["name"]
            late, upload = bool(m["late"] or m["early"]), int(m["upload"] or 0)
            found[name] = ParsedName(m["id"], m["file"], student, m["prefix"], late, upload=upload)
    # `hw_2026_10_ann.py` and `hw_2026_10_bob.py` fit the pattern, but are not one student's.
    uploads = [(parsed.id, parsed.upload) for parsed in found.values() if parsed.upload]
    people = {(parsed.id, parsed.name) for parsed in found.values()}
    if len(people) > len({id for id, _ in people}):
        return {}
    small_ids = all(re.fullmatch(r"\d\d?|20\d\d", id) for id, _ in people)
    one_name = len({name or id for id, name in people}) == 1
    # A repeated upload number alone proves nothing: someone may have unzipped a file in place.
    if len(set(uploads)) < len(uploads) and (small_ids or one_name):
        return {}
    return {} if small_ids and one_name and len(people) < len(found) else found


# In the order in which they are tried: the pattern of a platform's names, and their parser.
_PLATFORMS: dict[Platform, tuple[re.Pattern[str], Callable[[TopLevel, TextOf], ParsedNames]]] = {
    "moodle": (_MOODLE, _moodle),
    "blackboard": (_BLACKBOARD, _blackboard),
    "canvas": (_CANVAS, _canvas),
}


def _plain(names: TopLevel, text_of: TextOf) -> ParsedNames:
    """Parse the names in a folder that no platform made: each starts with a student's id."""

    def holds_work(name: str) -> bool:
        if not name.casefold().endswith(".txt") or name.casefold().startswith("readme"):
            return kinds.holds_work(name)
        return kinds.holds_work(name) or kind_of_text(name, text_of(name), set()) != "other"

    found = {name: ParsedName(name, "", prefix=name) for name in names if names[name]}
    stems = {name: kinds.stem_of(name) for name in names if name not in found}
    work = set(filter(holds_work, stems))
    owners = {*found, *(stems[name] for name in work)}
    for name, stem in stems.items():
        shorter = re.sub(r"(?i)[ ._-]answers?$", "", stem)
        owner = shorter if shorter in owners or name in work else stem
        if (owner in owners or name in work) and owner.casefold() not in ("answers", ""):
            found[name] = ParsedName(owner, name, prefix=owner)
    return found
