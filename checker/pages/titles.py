"""What a list of exercises shows. For the bank's exercises, it comes from the catalogue."""

from collections.abc import Mapping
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
    names: tuple[str, ...]  # the functions and classes that it asks for; none if it is typed


def titles_of(entries: list[Entry]) -> dict[str, Title]:
    """Each entry's row, by id."""
    titles = {}
    in_bank = {listing.id: listing for listing in catalogue.listings()}
    for entry in entries:
        about = in_bank[entry.id] if isinstance(entry.source, str) else entry.source
        function = getattr(about, "function", "")  # the catalogue has only this
        names = getattr(about, "names", (function,) if function else ())
        titles[entry.id] = Title(
            entry.id, about.title, about.topic, about.level, entry.points, names
        )
    return titles


def homes_of(titles: Mapping[str, Title]) -> dict[str, str]:
    """For each function or class, the exercise whose box holds it: the first that asks for it."""
    return {name: title.id for title in reversed([*titles.values()]) for name in title.names}
