"""Text, which must match exactly."""

import reprlib
from typing import Any

from lemmata.values.kind import Kind, Plain, Sender, Style

CHARACTERS_AN_ITEM = 8
LONGEST_SHOWN = 200


class Text(Kind):
    tag = "text"

    def holds(self, value: Any) -> bool:
        return isinstance(value, str)

    def size(self, value: Any) -> int:
        return 1 + len(value) // CHARACTERS_AN_ITEM

    def source(self, value: Any, short: bool) -> str:
        return _shortened(str(value)) if short else ascii(str(value))

    def send(self, value: Any, sender: Sender) -> Plain:
        sender.spend(len(value) // CHARACTERS_AN_ITEM)
        return sendable(str.__str__(value), len(value))

    def show(self, plain: Plain, style: Style) -> str:
        return _shortened(plain) if style.most else repr(plain)

    def described(self, plain: Plain) -> str:
        return f"the str {reprlib.repr(plain)}"


def _shortened(text: str) -> str:
    return repr(text[:LONGEST_SHOWN]) + ("…" if len(text) > LONGEST_SHOWN else "")


def sendable(text: str, length: int) -> str:
    """The start of `text`, without the lone surrogates that no encoding can carry."""
    return text[:length].encode(errors="replace").decode()
