"""Reads a table of numbers: a row to a line, a Markdown table, or a matrix."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from lemmata.checker.maths import shapes
from lemmata.checker.maths.arithmetic import Exhausted
from lemmata.checker.maths.core import Kind, Node
from lemmata.checker.maths.core.limits import MAX_TRACE_CHARACTERS, MAX_TRACE_LINES, Unreadable
from lemmata.checker.maths.judgement import Evaluator, without_working
from lemmata.checker.maths.notation import as_line_break, as_spaces, key, names_of
from lemmata.checker.maths.reading import values_in

_RULE = re.compile(r"[\s|,;:=+\-–—]*|\s*(?:```.*|\\hline\s*|\\(?:begin|end)\{\w+\}[{}lcr| ]*)")
_ROW_END = re.compile(r"\\\\|\\hline|[,;](?=[\s,;]*$)|\"")
_NUMBERING = re.compile(
    r"\s*(?:(?:row|step|epoch|iter(?:ation)?|round|sample)\s*\d+[:).]?|\d+(?:[:)]|\.(?=\s)))", re.I
)
_ROW_NAME = re.compile(
    r"[^:>→]{1,40}?(?::|[-=]>|→)|[\s|]*(?:[^\W\d][\w ]{0,20}[,;|\t&]|[A-Z] (?=\d))"
)
_CELL = re.compile(r"[^|\t&]+")
_NUMBER = re.compile(r"(?<![\w.{(^])\d")
_ARROW = re.compile(r"-+>|=>|[→⇒⟶]|\\(?:to|rightarrow)\b")
_BULLET = re.compile(r"^[ \t]*(?:[*•]|-(?= +[-(\[A-Za-z]))(?= )", re.MULTILINE)
_ODDS = re.compile(r"(?<=\d):(?=\d)")
_GATHERED = re.compile(r"[(\[]([-−\d./]*[ ,][-−\d./ ,]*)[)\]]")
_MAX_ENTRY = 10**12


@dataclass(frozen=True)
class Line:
    """One typed row: its entries and their values, or the reason why it cannot be read."""

    position: int
    entries: Sequence[Node] = ()
    values: Sequence[Fraction] = ()
    problem: Unreadable | None = None


def lines_of(text: str, width: int, rows: int, columns: Sequence[str] = ()) -> list[Line]:
    """Read the rows in `text`, of which there should be `rows`, each `width` long."""
    if len(text) > MAX_TRACE_CHARACTERS or text.count("\n") > MAX_TRACE_LINES:
        raise Unreadable("This table is too long.", 0)
    evaluator, text = Evaluator({}), _without_decoration(text)
    with suppress(Unreadable, Exhausted):
        tree = values_in(text, names_of(()), width=width)
        whole = shapes.table(_in_order(tree, columns, evaluator))
        if whole.shape[1] == width and (width > 1 or "\n" not in text.strip()):
            return [_valued(row[0].position or 0, row, evaluator) for row in whole.rows]
    typed = [match for match in re.finditer(r"[^\r\n]+", text) if not _RULE.fullmatch(match[0])]
    lines = [_line(match[0], match.start(), width, columns, evaluator) for match in typed]
    for match in typed:
        is_spare = len(lines) > rows and match[0].lstrip('|#" \t')[:1].isalpha()
        is_words = lines[0].problem and not _NUMBER.search(match[0])
        if not (is_words or (is_spare and len(lines[0].values) < width)):
            break
        del lines[0]
    return _without_counter(lines, width)


def _without_decoration(text: str) -> str:
    """Drop bullets, and turn arrows into line breaks and odds into fractions; positions hold."""
    text = _BULLET.sub(as_spaces, text)
    if "\n" not in text.strip():
        text = _ARROW.sub(as_line_break, text)
    leading = [int(n) for n in re.findall(r"^ *(\d{1,3}):", text, re.MULTILINE)]
    is_numbered = leading[:1] in ([0], [1]) and leading == [*range(leading[0], leading[-1] + 1)]
    return text if is_numbered and len(leading) > 1 else _ODDS.sub("/", text)


def _in_order(tree: Node, columns: Sequence[str], evaluator: Evaluator) -> Node:
    """Remove the working, and put each row whose entries are all named in the columns' order."""
    order = [key(name) for name in columns]

    def label(entry: Node) -> str:
        """The entry's own label: the innermost, since the row's label may stand before it."""
        inner = entry.children[0]
        return label(inner) if inner.kind == Kind.LABELLED else key(entry.text)

    def ordered(row: Node) -> Node:
        named = {label(entry): entry for entry in row.children if entry.kind == Kind.LABELLED}
        is_named = row.kind == Kind.LIST and len(row.children) == len(order) > 1
        is_complete = is_named and set(named) == set(order)
        return row.over(named[name] for name in order) if is_complete else row

    return without_working(tree, evaluator).rewritten(ordered)


def _valued(position: int, entries: Sequence[Node], evaluator: Evaluator) -> Line:
    values = []
    for entry in entries:
        value = None
        with suppress(Exhausted):
            value = evaluator.constant(entry)
        if value is None or abs(value) > _MAX_ENTRY:
            problem = Unreadable("Each entry must be a number of ordinary size.")
            return Line(position, problem=problem)
        values.append(value)
    return Line(position, entries, values)


def _line(
    text: str,
    position: int,
    width: int,
    columns: Sequence[str],
    evaluator: Evaluator,
    *,
    named: bool = True,
) -> Line:
    text = _ROW_END.sub(as_spaces, text)
    numbering = _NUMBERING.match(text)
    # `1. 2. 3.` may be three entries, so the numbering goes only if the row needs it to.
    forms = [text, *([text[numbering.end() :].rjust(len(text))] if numbering else [])]
    # Likewise brackets that only gather some entries, as in `4, (2, 0)`.
    flat = [_GATHERED.sub(r" \1 ", form) for form in forms if _GATHERED.search(form)]
    lines = []
    for form in forms + flat:
        try:
            entries = list(_entries(form, width, columns, evaluator))
            lines.append(_valued(position, entries, evaluator))
        except Unreadable as problem:
            lines.append(Line(position, problem=problem))
        except Exhausted:
            lines.append(Line(position, problem=Unreadable("This row is too large to work with.")))
        if len(lines[-1].entries) == width:
            return lines[-1]
    line = lines[len(forms) - 1]
    # What cannot be read as an entry may name the row, as in `H, 0.5, 1/3` and `(0, 1): 1, 0`.
    if line.problem and named and (name := _ROW_NAME.match(text)):
        rest = text[name.end() :].rjust(len(text))
        unnamed = _line(rest, position, width, columns, evaluator, named=False)
        return unnamed if len(unnamed.values) == width else line
    return line


def _entries(text: str, width: int, columns: Sequence[str], evaluator: Evaluator) -> Iterator[Node]:
    cells = [cell for cell in _CELL.finditer(text) if cell[0].strip()]
    for cell in cells:
        try:
            tree = values_in(cell[0], names_of(()), width=1 if len(cells) >= width else width)
            yield from shapes.table(_in_order(tree, columns, evaluator)).entries
        except Unreadable as problem:
            raise Unreadable(problem.message, cell.start() + (problem.position or 0)) from None


def _without_counter(lines: list[Line], width: int) -> list[Line]:
    """Drop a first column that only counts the rows."""
    readable = [line.values for line in lines if line.values]
    counts = [values[0] for values in readable]
    rises = all(a < b and b.denominator == 1 for a, b in pairwise([Fraction(-1), *counts]))
    if {len(values) for values in readable} != {width + 1} or counts[0] > 1 or not rises:
        return lines
    return [replace(line, entries=line.entries[1:], values=line.values[1:]) for line in lines]
