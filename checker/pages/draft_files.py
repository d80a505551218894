"""From the boxes on a page to the files that `grade` reads."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from lemmata.checker.grading import variants
from lemmata.checker.submissions.model import Submission

Fields = dict[str, str]  # the text of each box on a page, by its name

CODE = ""  # the field of a code exercise, which no part can be called
ANSWERS = "answers.ini"


@dataclass(frozen=True)
class Box:
    """One part of a typed exercise, without its answer."""

    name: str
    kind: str
    prompt: str  # Markdown
    share: str
    options: Mapping[str, str] = field(default_factory=dict)
    several: bool = False  # whether more than one option may be picked
    variables: tuple[str, ...] = ()

    @property
    def is_maths(self) -> bool:
        return self.kind not in ("choice", "written")


@dataclass(frozen=True)
class Sheet:
    """One variant of an exercise, as its page shows it."""

    id: str
    title: str
    statement: str  # Markdown
    hints: tuple[str, ...]
    boxes: tuple[Box, ...] = ()
    function: str = ""  # for code
    starter: str = ""


def module_of(exercise: str) -> str:
    return exercise.replace("-", "_")


def tidy(text: str, kind: str = "") -> str:
    """A box's text as it is kept. Prose must hold nothing that `answers.ini` takes for a comment.

    >>> tidy("Row #2\\r\\n; it fails. ", "written")
    'Row ＃2 ; it fails.'
    """
    if kind == "written":
        return " ".join(text.split()).replace("#", "＃")
    return "\n".join(re.split(r"\r\n?|\n", text)).rstrip()


def section(exercise: str, fields: Fields) -> str:
    lines = [f"[{exercise}]"]
    for part, text in fields.items():
        first, *more = rows = text.strip().splitlines() or [""]
        lines += [f"{part} =", *(f"    {row}" for row in rows)] if more else [f"{part} = {first}"]
    return "\n".join(lines) + "\n"


def files_of(drafts: Mapping[str, Fields], variant: str) -> dict[str, str]:
    """A script for each code exercise, and `answers.ini` for the rest."""
    files, sections = {}, []
    for exercise, fields in sorted(drafts.items()):
        if CODE in fields:
            files[f"{module_of(exercise)}.py"] = fields[CODE] + "\n"
        elif fields:
            sections.append(section(exercise, fields))
    if variant and (files or sections):  # even beside code alone, which could claim another's
        sections.insert(0, section(variants.SECTION, {variants.KEY: variant}))
    if sections:
        files[ANSWERS] = "\n".join(sections)
    return files


def submission_of(student: str, files: Mapping[str, str]) -> Submission:
    return Submission(student, {name: text.encode() for name, text in sorted(files.items())})


def defines(code: str, function: str) -> bool:
    return bool(re.search(rf"^def +{function}\b", code, re.MULTILINE))


def imported(exercise: str, drafts: Mapping[str, Fields]) -> set[str]:
    """The exercises whose scripts this one's code imports, at any remove, and itself."""

    def imports(one: str, other: str) -> bool:
        pattern = rf"^[ \t]*(?:from|import)\b.*\b{module_of(other)}\b"
        return bool(re.search(pattern, drafts.get(one, {}).get(CODE, ""), re.MULTILINE))

    found = [exercise]
    for one in found:
        found += [other for other in drafts if other not in found and imports(one, other)]
    return set(found)


def import_line(exercise: str, function: str) -> str:
    return f"from {module_of(exercise)} import {function}"
