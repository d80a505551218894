"""What every kind of value can do, and the functions that hand a value to its kind."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

# None, a truth value, a number, text, a list of plain values, or what `tagged` makes. A list stands
# for any sequence: a tuple, an array or a tensor.
Plain = Any

MOST_ITEMS = 100_000  # in one result, unless the caller allows more
DEEPEST = 24
SHOWN_ITEMS = 6  # of each container in a value that is too long to show
LONGEST_SHOWN = 2000


class TooLarge(Exception):
    """A value has more items, or is nested more deeply, than may be sent."""


class Unsupported(ValueError):
    """A value of a kind that cannot be an input, or cannot be compared."""


class Place(NamedTuple):
    """Where a value lies within a result."""

    path: str  # such as `grads["W2"]`, or "" for the result itself
    part: str = ""  # the name or key, at the top of the result, under which it lies

    def __str__(self) -> str:
        return self.path or "The result"

    def at(self, subscript: str, key: object = None) -> "Place":
        part = key if not self.path and isinstance(key, str) else self.part
        return Place(f"{self.path or 'result'}{subscript}", part)


class Findings(Protocol):
    """Takes what is found as a result is compared."""

    def complain(self, place: Place, problem: str) -> None: ...


Matcher = Callable[[Plain, Any], None]  # takes a result and the `Match` to report to


class Sender:
    """Turns one result into plain data, and counts its items against a limit."""

    def __init__(self, most: float) -> None:
        self._left, self._depth = most, 0

    def spend(self, items: int) -> None:
        self._left -= items
        if self._left < 0:
            raise TooLarge

    def __call__(self, value: Any) -> Plain:
        return kind_of(value).send(value, self)

    def each(self, values: Iterable[Any]) -> list[Plain]:
        self._depth += 1
        if self._depth > DEEPEST:
            raise TooLarge
        sent = []
        for value in values:
            self.spend(1)
            sent.append(self(value))
        self._depth -= 1
        return sent


class Style(NamedTuple):
    """How a result is shown."""

    digits: int
    most: int | None  # items of each container

    def __call__(self, plain: Plain) -> str:
        return kind_for(plain).show(plain, self)

    def joined(self, items: Sequence[Any], shown: Callable[[Any], str] | None = None) -> str:
        texts = [(shown or self)(item) for item in items[: self.most]]
        left = len(items) - len(texts)
        return ", ".join([*texts, f"… {left} more"] if left else texts)


class Kind:
    """One kind of value. Some methods take the value itself, and the others its plain form."""

    tag = ""  # that of its plain form

    def holds(self, value: Any) -> bool:
        raise NotImplementedError

    def inside(self, value: Any) -> Iterable[Any]:
        """The values that it contains, apart from an array's numbers."""
        return ()

    def size(self, value: Any) -> int:
        return sum(map(size, self.inside(value)))

    def precision(self, value: Any) -> float:
        """The rounding error of its coarsest floating-point type, or 0 if it has none."""
        return max(map(precision, self.inside(value)), default=0)

    def source(self, value: Any, short: bool) -> str:
        """Python that rebuilds it. With `short`, a large value may be described instead."""
        return repr(value)

    def send(self, value: Any, sender: Sender) -> Plain:
        raise NotImplementedError

    def is_well_formed(self, labels: list[Plain], items: list[Plain]) -> bool:
        return len(labels) == len(items)

    def receive(self, plain: Plain) -> Any:
        return plain

    def show(self, plain: Plain, style: Style) -> str:
        return repr(plain)

    def described(self, plain: Plain) -> str:
        """A few words for a result that is not of the right kind."""
        return f"a {self.tag}"

    def matcher(self, expected: Plain, place: Place, whole: Any) -> Matcher:
        """Prepares to compare results with `expected`, which lies in the `Expected` `whole`."""

        def exactly(got: Plain, match: Findings) -> None:
            if got != expected:
                match.complain(place, f"is {brief(got)}, but should be {brief(expected)}")

        return exactly


KINDS: list[Kind] = []
_by_type: dict[type, Kind] = {}


def kind_of(value: Any) -> Kind:
    if (kind := _by_type.get(type(value))) is None:
        kind = _by_type[type(value)] = next(each for each in KINDS if each.holds(value))
    return kind


def kind_for(plain: Plain) -> Kind:
    tag = tag_of(plain)
    return next(kind for kind in KINDS if kind.tag == tag)


def tag_of(plain: Plain) -> str:
    if isinstance(plain, dict):
        return str(plain["kind"])
    return "list" if isinstance(plain, list) else "text" if isinstance(plain, str) else "number"


def tagged(tag: str, labels: list[Plain], items: list[Plain]) -> Plain:
    return {"kind": tag, "labels": labels, "items": items}


def is_instance(value: Any, module: str, name: str) -> bool:
    """Like `isinstance`, for a class whose library need not be loaded or even installed."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def send(value: Any, most: float = MOST_ITEMS) -> Plain:
    """Reduces a result to plain data.

    >>> from fractions import Fraction
    >>> send(((1, 2), Fraction(1, 2), "1"))
    [[1, 2], 0.5, '1']
    """
    return Sender(most)(value)


def is_well_formed(plain: Any, depth: int = 0) -> bool:
    """Whether untrusted data has a form that `send` could have given."""
    if isinstance(plain, dict):
        kind = next((each for each in KINDS if each.tag == plain.get("kind")), None)
        parts = [plain.get("labels"), plain.get("items")]
        if not kind or kind.tag in ("", "list", "text", "number") or len(plain) != 3:
            return False
        lists = [part for part in parts if isinstance(part, list) and is_well_formed(part, depth)]
        return len(lists) == 2 and kind.is_well_formed(*lists)
    if isinstance(plain, list):
        inner = (item for item in plain if type(item) is not float)
        return depth < 3 * DEEPEST and all(is_well_formed(item, depth + 1) for item in inner)
    return plain is None or isinstance(plain, int | float | str)


def receive(plain: Plain) -> Any:
    """Turns plain data into a value for an author's functions. Numbers come as NumPy arrays."""
    return kind_for(plain).receive(plain)


def show(plain: Plain, digits: int = 8, longest: int = LONGEST_SHOWN) -> str:
    """Writes a result for a person, shortening it if it is long.

    >>> show(send({"w": list(range(900))}))
    "{'w': [0, 1, 2, 3, 4, 5, … 894 more]}"
    """
    for most in (None, SHOWN_ITEMS, 2):
        if len(text := Style(digits, most)(plain)) < longest:
            return text
    return f"{text[:longest]}…"


def brief(plain: Plain) -> str:
    return show(plain, longest=80)


def described(plain: Plain) -> str:
    return kind_for(plain).described(plain)


def source(value: Any, short: bool = False) -> str:
    """Python that rebuilds an argument, given the names `np`, `pd` and `torch`."""
    return kind_of(value).source(value, short)


def size(value: Any) -> int:
    """How many numbers and other single items a value holds."""
    return kind_of(value).size(value)


def precision(value: Any) -> float:
    return kind_of(value).precision(value)


def key_of(plain: Plain) -> Any:
    """Makes a label or a member of a set hashable, so that equal ones meet despite rounding."""
    if isinstance(plain, list):
        return tuple(map(key_of, plain))
    if isinstance(plain, dict):
        members = map(key_of, plain["items"])
        inner = frozenset(members) if plain["kind"] == "set" else tuple(members)
        return plain["kind"], key_of(plain["labels"]), inner
    if isinstance(plain, float) and not plain.is_integer():
        return float(f"{plain:.10g}") if plain == plain else None
    return plain


def wrong_kind(got: Plain, expected: Plain) -> str:
    return f"is {described(got)}, but should be {described(expected)}"
