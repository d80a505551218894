"""Sets, whose members must match in any order."""

from collections.abc import Iterable
from typing import Any

from lemmata.values.kind import (
    Kind,
    Matcher,
    Place,
    Plain,
    Sender,
    Style,
    key_of,
    source,
    tag_of,
    tagged,
    wrong_kind,
)
from lemmata.values.matching import Match, line_up
from lemmata.values.sequences import listed


class Sets(Kind):
    tag = "set"

    def holds(self, value: Any) -> bool:
        return isinstance(value, set | frozenset)

    def inside(self, value: Any) -> Iterable[Any]:
        return value  # type: ignore[no-any-return]

    def source(self, value: Any, short: bool) -> str:
        inner = listed(sorted(source(member, short) for member in value), short)
        if isinstance(value, frozenset):
            return f"frozenset([{inner}])"
        return f"{{{inner}}}" if value else "set()"

    def send(self, value: Any, sender: Sender) -> Plain:
        return tagged(self.tag, [], sorted(sender.each(value), key=repr))

    def is_well_formed(self, labels: list[Plain], items: list[Plain]) -> bool:
        return not labels

    def receive(self, plain: Plain) -> Any:
        return set(map(key_of, plain["items"]))

    def show(self, plain: Plain, style: Style) -> str:
        return f"{{{style.joined(plain['items'])}}}" if plain["items"] else "set()"

    def matcher(self, expected: Plain, place: Place, whole: Any) -> Matcher:
        def same_members(got: Plain, match: Match) -> None:
            if tag_of(got) != self.tag:
                match.complain(place, wrong_kind(got, expected))
            elif problem := line_up(got["items"], expected["items"], "member")[1]:
                match.complain(place, problem)

        return same_members
