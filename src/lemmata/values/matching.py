"""Compares a result with the expected one: its structure and text here, its numbers elsewhere.

How near a number must be is for the exercise to say, so the numbers are only lined up.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmata.values.kind import Matcher, Place, Plain, brief, described, key_of, kind_for, tag_of

Floats = NDArray[np.float64]


class Piece(NamedTuple):
    """One number, or one rectangular block of numbers, in the expected result."""

    place: Place
    numbers: Floats  # with 0 in place of NaN and infinity, which are matched exactly
    sort: str  # as NumPy names it: "b" for truth values, "i" for integers, "f" for floats
    is_finite: bool
    entry: Callable[[tuple[int, ...]], str]  # the subscript for one of them

    @property
    def is_whole(self) -> bool:
        return self.sort != "f"

    def plain(self, numbers: Any) -> Plain:
        """Numbers that were fitted to this piece, as truth values or integers if they are such."""
        with np.errstate(invalid="ignore"):
            typed = numbers.astype({"b": bool, "f": float}.get(self.sort, int))
        return (typed if (typed == numbers).all() else numbers).tolist()


class Match:
    """How one result fits the expected one."""

    def __init__(self, pieces: int) -> None:
        self.pieces: list[Floats | None] = [None] * pieces  # None where it does not fit
        self.complaint = ""  # about the first place that does not fit
        self.has_nan = False  # that complaint is about a NaN
        self.misfits: set[str] = set()  # the parts that do not fit; "" stands for all
        self.reshaped = ""  # the first shape that was forgiven, such as a column for a vector

    def complain(self, place: Place, problem: str) -> None:
        self.complaint = self.complaint or f"{place} {problem}."
        self.misfits.add(place.part)


class Expected:
    """An expected result, prepared for comparing. `names` are those of a tuple's parts.

    >>> expected = Expected([[1.0, 2.0], "a"], names=["w", "label"])
    >>> match = expected.match([[[1], [2]], "b"])
    >>> match.pieces, match.complaint
    ([array([1., 2.])], "label is 'b', but should be 'a'.")
    """

    def __init__(self, plain: Plain, names: Sequence[str] = (), ordered: bool = False) -> None:
        self.plain, self.ordered = plain, ordered  # `ordered`: the order of rows counts
        self.pieces: list[Piece] = []
        is_tuple = names and isinstance(plain, list)
        self._matcher = self._named(plain, names) if is_tuple else self.matcher(plain, Place(""))
        # Whether it is just a block of numbers, or a tuple of named ones.
        is_one_each = [piece.place.path for piece in self.pieces] == list(names or [""])
        kinds = set(map(tag_of, plain if is_tuple else [plain]))
        self.is_numeric = is_one_each and kinds <= {"list", "number"}
        labels = plain["labels"] if tag_of(plain) in ("dict", "series", "frame") else names
        self.parts = [label for label in labels if isinstance(label, str)]  # that a check may name

    def matcher(self, expected: Plain, place: Place) -> Matcher:
        return kind_for(expected).matcher(expected, place, self)

    def match(self, got: Plain) -> Match:
        match = Match(len(self.pieces))
        self._matcher(got, match)
        return match

    def _named(self, expected: list[Plain], names: Sequence[str]) -> Matcher:
        parts = [self.matcher(each, Place(name, name)) for name, each in zip(names, expected)]

        def by_name(got: Plain, match: Match) -> None:
            values = got
            if isinstance(got, list) and len(got) == 1 and len(names) > 1:
                values = got[0]  # the parts, as a row
            if not isinstance(values, list) or len(values) != len(names):
                what = f"{len(got)} values" if isinstance(got, list) else described(got)
                wanted = f"{len(names)} values, ({', '.join(names)})"
                match.complain(Place(""), f"is {what}, but should be {wanted}")
                return
            for part, value in zip(parts, values):
                part(value, match)

        return by_name


def line_up(got: list[Plain], expected: list[Plain], noun: str) -> tuple[Sequence[Any], str]:
    """Finds each expected label among a result's. Gives their positions, and any complaint.

    A label that is missing has the position None. Repeated labels are paired in order.
    """
    if got == expected:
        return range(len(got)), ""
    waiting: dict[Any, deque[int]] = defaultdict(deque)
    for position, label in enumerate(got):
        waiting[key_of(label)].append(position)
    queues = (waiting[key_of(label)] for label in expected)
    found = [queue.popleft() if queue else None for queue in queues]
    extra = sorted(position for queue in waiting.values() for position in queue)
    problems = []
    if None in found:
        problems.append(f"has no {noun} {brief(expected[found.index(None)])}")
    if extra:
        problems.append(f"should not have the {noun} {brief(got[extra[0]])}")
    return found, ", and ".join(problems)
