"""What a list of exercises shows. The bank's are not loaded for it, since that takes seconds."""

import re
from typing import NamedTuple

from lemmata.checker.assignment.catalogue import function_names
from lemmata.checker.assignment.model import Entry


class Title(NamedTuple):
    id: str
    title: str
    topic: str
    level: str
    points: float


def title_of(entry: Entry) -> Title:
    if not isinstance(entry.source, str):
        own = entry.source
        return Title(own.id, own.title, own.topic, own.level, entry.points)
    text = entry.file.read_text(encoding="utf-8")
    said = dict(re.findall(r'^    (title|level)="(.+)",$', text, re.MULTILINE))
    title, level = said.get("title", entry.id), said.get("level", "core")
    return Title(entry.id, title, entry.file.parent.name, level, entry.points)


def functions_of(entries: list[Entry]) -> dict[str, str]:
    """The function that each code exercise asks for."""
    in_bank = function_names()
    named = {
        e.id: in_bank.get(e.id) if isinstance(e.source, str) else getattr(e.source, "function", "")
        for e in entries
    }
    return {name: function for name, function in named.items() if function}
