"""Marks a table worked by hand, with follow-through: a slip costs once."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import sympy as sp

from lemmata.checker.maths import shapes
from lemmata.checker.maths.arithmetic.exact import from_sympy
from lemmata.checker.maths.arithmetic.intervals import Exhausted
from lemmata.checker.maths.judgement.points import domain_of
from lemmata.checker.maths.judgement.rounding import Figure, Rounding
from lemmata.checker.maths.judgement.scalars import Judge
from lemmata.checker.maths.judgement.values import Marker
from lemmata.checker.maths.limits import MAX_CHARACTERS, MAX_LINES, Unreadable
from lemmata.checker.maths.notation.names import names_of
from lemmata.checker.maths.notation.typeset import latex
from lemmata.checker.maths.reading import values_in
from lemmata.checker.maths.tree import Node
from lemmata.checker.maths.working import without_working

Row = tuple[Any, ...]
Status = Literal["right", "follows", "slip", "missing"]

_RULE = re.compile(r"[\s|:=+\-–—]*|\s*(```.*|\\hline|\\(begin|end)\{tabular\}.*)")
_NUMBERING = re.compile(r"\s*(?:(?:row|step|epoch)\s*)?\d+(?:[:)]|\.(?=\s))", re.IGNORECASE)
_MAX_ENTRY = 10**12
_MAX_DENOMINATOR = 10**40


@dataclass(frozen=True)
class RowMark:
    status: Status
    wrong: tuple[int, ...] = ()
    """For a slip, the entries that do not follow from the student's previous row."""
    values: Row = ()
    """The row as read, in exact SymPy numbers."""
    latex: str = ""
    message: str = ""
    """Why the row could not be read, if it could not."""
    position: int | None = None

    @property
    def earned(self) -> bool:
        return self.status in ("right", "follows")


@dataclass(frozen=True)
class TraceMarks:
    rows: tuple[RowMark, ...]
    extra: int = 0
    """How many rows came after the last one asked for."""

    @property
    def earned(self) -> int:
        return sum(row.earned for row in self.rows)


@dataclass(frozen=True)
class _Line:
    position: int
    entries: Sequence[Node] = ()
    problem: Unreadable | None = None


def mark_trace(
    text: str,
    first_state: Sequence[Any],
    step: Callable[[int, Any], Sequence[Any]],
    rows: int,
    *,
    decimal_places: int | None = None,
) -> TraceMarks:
    """Mark the first `rows` rows of a table. `step(index, previous_row)` gives the right row.

    `step` gets `first_state` at index 0, and after that a tuple of SymPy numbers. Raises
    `Unreadable` only for text that is too long; an unreadable row is a slip, with a message.

    >>> marks = mark_trace("2\\n5\\n10", [1], lambda _, row: [2 * row[0]], 3)
    >>> [row.status for row in marks.rows]
    ['right', 'slip', 'follows']
    """
    right: list[Row] = []
    for index in range(rows):
        right.append(_exact(step(index, right[-1] if right else first_state)))
    if not right:
        return TraceMarks(())
    marker = Marker(Judge(domain_of(())), Rounding(decimal_places=decimal_places))
    lines = _without_opening(list(_lines(text, len(right[0]))), first_state, right)
    marks: list[RowMark] = []
    # The student may carry on from the row as written, or from the unrounded one behind it.
    sources: list[Any] = [first_state]
    for index, line in enumerate(lines[:rows]):
        followed = [row for source in sources if (row := _attempt(step, index, source))]
        mark, meant = _mark(line, right[index], followed, marker)
        marks.append(mark)
        sources = list(dict.fromkeys(row for row in (mark.values, meant) if row))
    missing = [RowMark("missing")] * (rows - len(marks))
    return TraceMarks((*marks, *missing), max(0, len(lines) - rows))


def _exact(row: Sequence[Any]) -> Row:
    return tuple(
        sp.Rational(str(x)) if isinstance(x, float) else sp.sympify(x, strict=True) for x in row
    )


def _attempt(step: Callable[[int, Any], Sequence[Any]], index: int, source: Any) -> Row | None:
    """Nothing follows from a row that the rule cannot take, such as one that divides by zero."""
    try:
        row = _exact(step(index, source))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None
    return row if all(x.is_finite for x in row) else None


def _mark(line: _Line, right: Row, followed: list[Row], marker: Marker) -> tuple[RowMark, Row]:
    """The row's mark, and the unrounded row that it stands for."""
    expected = followed[0] if followed else right
    try:
        if line.problem:
            raise line.problem
        if len(line.entries) != len(right):
            raise Unreadable(f"This row has {len(line.entries)} entries, not {len(right)}.")
        marker = Marker(Judge(marker.judge.domain), marker.rounding)
        values = tuple(_number(entry, marker.judge) for entry in line.entries)
        candidates = list(dict.fromkeys([right, *followed]))
        slips = [_slips(line.entries, row, marker) for row in candidates]
    except (Unreadable, Exhausted) as problem:
        message = getattr(problem, "message", "This row is too large to work with.")
        position = line.position + (getattr(problem, "position", 0) or 0)
        return RowMark(
            "slip", tuple(range(len(right))), message=message, position=position
        ), expected
    shown = r",\ ".join(map(latex, line.entries))
    for row, wrong in zip(candidates, slips):
        if not wrong:
            # Carried rounding is no slip, so a row that follows from a right one is right.
            return RowMark(
                "right" if row is right else "follows", (), values, shown, "", line.position
            ), row
    own = [pair for pair in zip(candidates, slips) if pair[0] in followed] or [(right, slips[0])]
    row, wrong = min(own, key=lambda pair: len(pair[1]))
    meant = tuple(values[at] if at in wrong else x for at, x in enumerate(row))
    return RowMark("slip", wrong, values, shown, "", line.position), meant


def _number(entry: Node, judge: Judge) -> Any:
    value = judge.constant(entry)
    if value is None or abs(value) > _MAX_ENTRY:
        raise Unreadable("Each entry must be a number of ordinary size.")
    return sp.Rational(Fraction(value).limit_denominator(_MAX_DENOMINATOR))


def _slips(entries: Sequence[Node], row: Row, marker: Marker) -> tuple[int, ...]:
    def matches(entry: Node, exact: Any) -> bool:
        node = from_sympy(exact, names_of(()))
        if marker.entry(entry, node).agrees:
            return True
        figure, value = Figure.of(entry), marker.judge.constant(node)
        if figure is None or value is None:
            return False
        # A pasted float has noise in its last figures; extra places need not all be right.
        places = marker.rounding.decimal_places
        if places is None:
            return figure.places > 12 and figure.rounds(value)
        return 2 * abs(figure.value - value) <= Fraction(10) ** -places

    return tuple(at for at, pair in enumerate(zip(entries, row)) if not matches(*pair))


def _lines(text: str, width: int) -> Iterator[_Line]:
    if len(text) > 5 * MAX_CHARACTERS or text.count("\n") > 2 * MAX_LINES:
        raise Unreadable("This table is too long.", 0)
    if whole := _matrix(text, width):
        yield from (_Line(row[0].position or 0, row) for row in whole.rows)
        return
    is_first = True
    for match in re.finditer(r"[^\r\n]+", text):
        if _RULE.fullmatch(match[0]):
            continue
        line = _line(match[0], match.start(), width)
        is_header = is_first and line.problem and not re.search(r"(?<![\w.{(^])\d", match[0])
        if not is_header:
            is_first = False
            yield line


def _matrix(text: str, width: int) -> shapes.Table | None:
    """The table, if it is typed as one matrix."""
    try:
        whole = shapes.table(values_in(text, names_of(()), width=width))
    except Unreadable:
        return None
    return whole if whole.shape[1] == width and (width > 1 or "\n" not in text.strip()) else None


def _line(text: str, position: int, width: int) -> _Line:
    text = re.sub(r"\\\\|\\hline|,(?=\s*$)", lambda m: " " * len(m[0]), text)
    if numbering := _NUMBERING.match(text):
        text = " " * numbering.end() + text[numbering.end() :]
    cells = list(re.finditer(r"[^|\t&]*[^|\t&\s][^|\t&]*", text))
    try:
        entries: list[Node] = []
        for cell in cells:
            padded = " " * cell.start() + cell[0]
            tree = values_in(padded, names_of(()), width=1 if len(cells) >= width else width)
            entries += shapes.table(without_working(tree, Judge(domain_of(())))).entries
    except Unreadable as problem:
        return _Line(position, problem=problem)
    except Exhausted:
        return _Line(position, problem=Unreadable("This row is too large to work with."))
    return _Line(position, entries)


def _without_opening(
    lines: list[_Line], first_state: Sequence[Any], right: list[Row]
) -> list[_Line]:
    """Drop a column that only counts the rows, and a first row that only copies the start."""
    readable = [(at, line) for at, line in enumerate(lines) if line.entries]
    for first in (0, 1):
        if readable and all(
            len(line.entries) == len(right[0]) + 1 and line.entries[0].text == str(first + at)
            for at, line in readable
        ):
            lines = [_Line(line.position, line.entries[1:], line.problem) for line in lines]
    if len(lines) > 1:
        figures = [Figure.of(entry) for entry in lines[0].entries]
        opening, start = [figure and figure.value for figure in figures], _exact(first_state)
        if (
            opening == list(start)
            and (len(lines) > len(right) or start != right[0])
            and len(lines) != len(right)
        ):
            return lines[1:]
    return lines
