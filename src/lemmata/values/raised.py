"""An exception, as the result of a call that must raise one. Its message does not count."""

from typing import Any

from lemmata.values.kind import (
    Kind,
    Matcher,
    Place,
    Plain,
    Sender,
    Style,
    brief,
    tag_of,
    tagged,
)
from lemmata.values.matching import Match


class Exceptions(Kind):
    """The plain form lists the names of the exception's class and of those that it derives from."""

    tag = "exception"

    def holds(self, value: Any) -> bool:
        return isinstance(value, BaseException)

    def send(self, value: Any, sender: Sender) -> Plain:
        return raising([kind.__name__ for kind in type(value).__mro__])

    def is_well_formed(self, labels: list[Plain], items: list[Plain]) -> bool:
        return not labels and {type(item) for item in items} == {str}

    def show(self, plain: Plain, style: Style) -> str:
        return f"raises {plain['items'][0]}"

    def described(self, plain: Plain) -> str:
        return f"an exception, {plain['items'][0]}"

    def matcher(self, expected: Plain, place: Place, whole: Any) -> Matcher:
        wanted = expected["items"][0]

        def same_class(got: Plain, match: Match) -> None:
            if tag_of(got) != self.tag or wanted not in got["items"]:
                match.complain(place, f"is {brief(got)}, but the call should raise {wanted}")

        return same_class


def raising(class_names: list[str]) -> Plain:
    return tagged(Exceptions.tag, [], class_names)
