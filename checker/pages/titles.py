"""What a list of exercises shows. For the bank's exercises, it comes from the catalogue."""

from typing import NamedTuple

from lemmata.checker.assignment import catalogue
from lemmata.checker.assignment.model import Entry


class Title(NamedTuple):
    """One row of a list of exercises."""

    id: str
    title: str
    topic: str
    level: str
    points: float
    function: str  # the name that a code exercise asks for; empty for a typed one


def titles_of(entries: list[Entry]) -> dict[str, Title]:
    """Each entry's row, by id."""
    titles = {}
    in_bank = {listing.id: listing for listing in catalogue.listings()}
    for entry in entries:
        about = in_bank[entry.id] if isinstance(entry.source, str) else entry.source
        function = getattr(about, "function", "")
        titles[entry.id] = Title(
            entry.id, about.title, about.topic, about.level, entry.points, function
        )
    return titles
