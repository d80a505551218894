"""Dicts, which are compared key by key, in any order."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from lemmata.values import others
from lemmata.values.kind import (
    Kind,
    Matcher,
    Place,
    Plain,
    Sender,
    Style,
    brief,
    key_of,
    receive,
    source,
    tag_of,
    tagged,
    wrong_kind,
)
from lemmata.values.matching import Match, line_up
from lemmata.values.sequences import listed


class Dicts(Kind):
    tag = "dict"

    def holds(self, value: Any) -> bool:
        return isinstance(value, Mapping)

    def inside(self, value: Any) -> Iterable[Any]:
        return value.values()  # type: ignore[no-any-return]

    def source(self, value: Any, short: bool) -> str:
        pairs = [f"{source(key, short)}: {source(item, short)}" for key, item in value.items()]
        literal, name = f"{{{listed(pairs, short)}}}", type(value).__name__
        if short or type(value) is dict:
            return literal
        if name in ("Counter", "OrderedDict"):
            return f"__import__('collections').{name}({literal})"
        return others.Others().source(value, short)

    def send(self, value: Any, sender: Sender) -> Plain:
        return tagged(self.tag, sender.each(value.keys()), sender.each(value.values()))

    def receive(self, plain: Plain) -> Any:
        return dict(zip(map(key_of, plain["labels"]), map(receive, plain["items"])))

    def show(self, plain: Plain, style: Style) -> str:
        pairs = list(zip(plain["labels"], plain["items"]))
        inner = style.joined(pairs, lambda pair: f"{style(pair[0])}: {style(pair[1])}")
        return f"{{{inner}}}"

    def matcher(self, expected: Plain, place: Place, whole: Any) -> Matcher:
        places = [place.at(subscript(key), key) for key in expected["labels"]]
        values = list(map(whole.matcher, expected["items"], places))

        def key_by_key(got: Plain, match: Match) -> None:
            if tag_of(got) != self.tag:
                match.complain(place, wrong_kind(got, expected))
                return
            positions, problem = line_up(got["labels"], expected["labels"], "key")
            for value, position, inner in zip(values, positions, places):
                if position is None:  # the other keys' parts may still earn their checks
                    match.complain(place._replace(part=inner.part), problem)
                else:
                    value(got["items"][position], match)
            if problem:
                match.complain(place._replace(part=place.part or "the keys"), problem)

        return key_by_key


def subscript(label: Plain) -> str:
    if isinstance(label, list):
        return f"[({brief(label)[1:-1]})]"
    is_text = isinstance(label, str)
    return f"[{json.dumps(label[:60], ensure_ascii=False) if is_text else brief(label)}]"
