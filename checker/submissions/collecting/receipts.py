"""Reads the text file that Blackboard adds to each attempt: whose it is, and what was typed."""

import re
from typing import NamedTuple

_NAME = re.compile(r"\A[^:\n]{1,20}: *+(.*) \((.+)\) *$", re.M)
_HEADING = re.compile(r"^([^:\n<]{1,40}): *\n", re.M)
_ENGLISH_HEADING = re.compile(r"^(Submission Field|Comments|Files): *\n", re.M)
_NOTHING = re.compile(r"There (?:is|are) no student [\w ]+ for this assignment\.?")
_TAG = re.compile(r"<\w+[ />]")
_MAY_BE_AN_ANSWER = re.compile(r"[=\d]|https?:|\bdef ")


class Receipt(NamedTuple):
    name: str = ""
    user: str = ""
    typed: str = ""  # in the submission's text box, or as a comment that may be an answer
    files: int = 0  # how many it lists


def read_receipt(text: str, *, has_files: bool = True) -> Receipt:
    """Parse a receipt in any language. If the attempt has no files, all that was typed is kept."""
    owner = _NAME.search(text[:500])
    english = _ENGLISH_HEADING.split(text)
    is_english = len(english) > 1
    pieces = english if is_english else _HEADING.split(text)
    typed = []
    for heading, body in zip(pieces[1::2], map(str.strip, pieces[2::2])):
        if heading == "Files" or _NOTHING.fullmatch(body):
            continue
        # In another language, only the editor's tags tell a student's text from Blackboard's own.
        is_answer = (_MAY_BE_AN_ANSWER if is_english else _TAG).search(body)
        if heading == "Submission Field" or is_answer or not has_files:
            typed.append(body)
    name, user = owner.groups() if owner else ("", "")
    return Receipt(name, user, "\n\n".join(typed).strip(), text.count("\tFilename: "))
