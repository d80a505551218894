"""Reads a table of numbers: a row to a line, a Markdown table, or a matrix."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from lemmata.checker.maths import shapes
from lemmata.checker.maths.arithmetic.intervals import Exhausted
from lemmata.checker.maths.judgement.points import domain_of
from lemmata.checker.maths.judgement.scalars import Judge
from lemmata.checker.maths.limits import MAX_CHARACTERS, MAX_LINES, Unreadable
from lemmata.checker.maths.notation.names import names_of
from lemmata.checker.maths.reading import values_in
from lemmata.checker.maths.tree import Node
from lemmata.checker.maths.working import without_working

_RULE = re.compile(r"[\s|,;:=+\-–—]*|\s*(?:```.*|\\hline\s*|\\(?:begin|end)\{\w+\}[{}lcr| ]*)")
_ROW_END = re.compile(r"\\\\|\\hline|[,;](?=[\s,;]*$)|\"")
_NUMBERING = re.compile(r"\s*(?:(?:row|step|epoch)\s*\d+[:).]?|\d+(?:[:)]|\.(?=\s)))", re.I)
_CELL = re.compile(r"[^|\t&]+")
_NUMBER = re.compile(r"(?<![\w.{(^])\d")
_MAX_ENTRY = 10**12


@dataclass(frozen=True)
class Line:
    position: int
    entries: Sequence[Node] = ()
    values: Sequence[Fraction] = ()
    problem: Unreadable | None = None


def lines_of(text: str, width: int, rows: int) -> list[Line]:
    """The lines that hold rows, of which there should be `rows`, each `width` long."""
    if len(text) > 5 * MAX_CHARACTERS or text.count("\n") > 2 * MAX_LINES:
        raise Unreadable("This table is too long.", 0)
    judge = Judge(domain_of(()))
    with suppress(Unreadable):
        whole = shapes.table(values_in(text, names_of(()), width=width))
        if whole.shape[1] == width and (width > 1 or "\n" not in text.strip()):
            return [_valued(row[0].position or 0, row, judge) for row in whole.rows]
    typed = [match for match in re.finditer(r"[^\r\n]+", text) if not _RULE.fullmatch(match[0])]
    lines = [_line(match[0], match.start(), width, judge) for match in typed]
    for match in typed:
        is_spare = len(lines) > rows and match[0].lstrip('|#" \t')[:1].isalpha()
        is_words = lines[0].problem and not _NUMBER.search(match[0])
        if not (is_words or (is_spare and len(lines[0].values) < width)):
            break
        del lines[0]
    return _without_counter(lines, width)


def _valued(position: int, entries: Sequence[Node], judge: Judge) -> Line:
    values = []
    for entry in entries:
        value = None
        with suppress(Exhausted):
            value = judge.constant(entry)
        if value is None or abs(value) > _MAX_ENTRY:
            return Line(
                position, problem=Unreadable("Each entry must be a number of ordinary size.")
            )
        values.append(value)
    return Line(position, entries, values)


def _line(text: str, position: int, width: int, judge: Judge) -> Line:
    text = _ROW_END.sub(lambda m: " " * len(m[0]), text)
    numbering = _NUMBERING.match(text)
    # `1. 2. 3.` may be three entries, so the numbering goes only if the row needs it to.
    for form in [text, *([text[numbering.end() :].rjust(len(text))] if numbering else [])]:
        try:
            line = _valued(position, list(_entries(form, width, judge)), judge)
        except Unreadable as problem:
            line = Line(position, problem=problem)
        except Exhausted:
            line = Line(position, problem=Unreadable("This row is too large to work with."))
        if len(line.entries) == width:
            break
    return line


def _entries(text: str, width: int, judge: Judge) -> Iterator[Node]:
    cells = [cell for cell in _CELL.finditer(text) if cell[0].strip()]
    for cell in cells:
        try:
            tree = values_in(cell[0], names_of(()), width=1 if len(cells) >= width else width)
            yield from shapes.table(without_working(tree, judge)).entries
        except Unreadable as problem:
            raise Unreadable(problem.message, cell.start() + (problem.position or 0)) from None


def _without_counter(lines: list[Line], width: int) -> list[Line]:
    """Drop a first column that only counts the rows."""
    readable = [line.values for line in lines if line.values]
    counts = [values[0] for values in readable]
    is_counted = all(len(values) == width + 1 for values in readable) and all(
        later > earlier and later.denominator == 1
        for earlier, later in zip([Fraction(-1), *counts], counts)
    )
    if not is_counted or not counts or counts[0] > 1:
        return lines
    return [replace(line, entries=line.entries[1:], values=line.values[1:]) for line in lines]
