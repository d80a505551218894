"""Lists and tuples. As results, these, arrays and tensors all stand for one another."""

from collections.abc import Iterable
from typing import Any

from lemmata.values import arrays, others
from lemmata.values.kind import (
    SHOWN_ITEMS,
    Kind,
    Matcher,
    Place,
    Plain,
    Sender,
    Style,
    described,
    receive,
    source,
)
from lemmata.values.matching import Match


class Sequences(Kind):
    tag = "list"

    def holds(self, value: Any) -> bool:
        return isinstance(value, list | tuple | range)

    def inside(self, value: Any) -> Iterable[Any]:
        return value  # type: ignore[no-any-return]

    def source(self, value: Any, short: bool) -> str:
        if isinstance(value, range):
            return repr(value)
        if not short and type(value) not in (list, tuple) and hasattr(value, "_fields"):
            return others.Others().source(value, short)  # a named tuple
        inner = listed([source(item, short) for item in value], short)
        if isinstance(value, list):
            return f"[{inner}]"
        return f"({inner},)" if len(value) == 1 else f"({inner})"

    def send(self, value: Any, sender: Sender) -> Plain:
        return sender.each(value)

    def receive(self, plain: Plain) -> Any:
        numbers = arrays.as_numbers(plain)
        return list(map(receive, plain)) if numbers is None else numbers

    def show(self, plain: Plain, style: Style) -> str:
        return f"[{style.joined(plain)}]"

    def described(self, plain: Plain) -> str:
        return f"a sequence of length {len(plain)}" if plain else "empty"

    def matcher(self, expected: Plain, place: Place, whole: Any) -> Matcher:
        numbers = arrays.as_numbers(expected)
        if numbers is not None and numbers.size:
            return arrays.numbers_matcher(numbers, place, whole)
        items = [whole.matcher(item, place.at(f"[{i}]")) for i, item in enumerate(expected)]

        def item_by_item(got: Plain, match: Match) -> None:
            got = arrays.as_sequence(got)
            if not isinstance(got, list) or len(got) != len(items):
                wanted = self.described(expected) if expected else "an empty sequence, such as []"
                match.complain(place, f"is {described(got)}, but should be {wanted}")
                return
            for item, value in zip(items, got):
                item(value, match)

        return item_by_item


def listed(items: list[str], short: bool) -> str:
    """Joins the source of a container's items, leaving some out of a long one if `short`."""
    if short and len(items) > arrays.MOST_SHOWN:
        items = [*items[:SHOWN_ITEMS], f"… {len(items) - SHOWN_ITEMS} more"]
    return ", ".join(items)
