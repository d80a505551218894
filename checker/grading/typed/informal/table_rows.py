"""Rewrites a table that is written with words, labels or remarks as plain rows of numbers."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lemmata.checker.grading.typed.informal import words
from lemmata.checker.grading.typed.informal.clauses import Clause, clauses_of
from lemmata.checker.grading.typed.informal.entries import entries_of, gathered, places_named
from lemmata.checker.grading.typed.informal.phrases import in_symbols, with_squares_as_sides
from lemmata.checker.grading.typed.informal.tokens import outline, split_outside_brackets
from lemmata.checker.maths.notation import names_of
from lemmata.exercises.kit import Trace

_ROW_ENDS = [r"\n", r"[\n;]", r"\n|\.\s", r"\n| / | \| ", r"\n|\bthen\b|[-=]+>|→", r"\n|(?<=\)),"]
_ROW_NAME = re.compile(
    r"\W*?(?:(?:after|in|for|at) )?(?:the )?(?:(?:unit|layer|step|row|round|iter\w*|neuron|sample|"
    r"toss|update|epoch) ?#?\d+\b[.),]?|[HT]+\b,?|heads\b,?|tails\b,?|\d+[.)](?= )|[01]{2}\b,?)",
    re.IGNORECASE,
)
_COLON = re.compile(r":(?!\d)|(?<!\d):| - (?=[A-Za-z])")
_ODDS = re.compile(r"(?<=\d)(?::| to )(?=\d)")
_RULE = re.compile(r"[\s|:=+\-–—]*")
_LONGEST_ROW = 400


@lru_cache(256)
def plain_rows(part: Trace, text: str) -> str:
    """Return one line of entries for each row, or "" unless every row can be read."""
    if words.HEDGE.search(text):
        return ""
    tables = [""]
    for ends in _ROW_ENDS:
        lines = [line for line in split_outside_brackets(ends, text) if not _RULE.fullmatch(line)]
        # Lines of words may head or follow the table, but among the rows they may stand for one.
        numbered = [at for at, line in enumerate(lines) if re.search(r"(?<![^\W\d])\d", line)]
        if not numbered or any(len(line) > _LONGEST_ROW for line in lines):
            continue
        is_whole = len(numbered) >= part.rows
        lines = [lines[at] for at in numbered] if is_whole else lines[numbered[0] :]
        if columns := _by_column(part, lines):
            return columns
        rows = [_row(part, line) for line in lines]
        if len(rows) > part.rows and not rows[0] and re.match(r"(?i)\W*(?:start|init)", lines[0]):
            del rows[0]
        if all(rows):
            tables.append("\n".join(", ".join(row or ()) for row in rows))
            if len(rows) >= part.rows:
                break
    # Where a line holds several rows, reading it as one would drop the others.
    is_all_read = len(tables[-1].splitlines()) >= min(part.rows, text.strip().count("\n") + 2)
    return tables[-1] if is_all_read or "\n" in text.strip() else ""


def _clauses(line: str) -> list[Clause]:
    text = in_symbols(with_squares_as_sides(_ODDS.sub("/", line)), numeric=False)
    return clauses_of(text.replace("|", ",").replace("\t", ","), names_of(()), single=False)


def _by_column(part: Trace, lines: list[str]) -> str:
    """The rows of a table that is written a column to a line, as in `field: 3, 4, 8, 16`."""
    if len(lines) != len(part.columns):
        return ""
    columns = {}
    for clauses in map(_clauses, lines):
        entries = [e for clause in clauses for e in entries_of(clause.value)]
        places = [place for clause in clauses for place in places_named(clause, part.columns)]
        if len(places) == 1 and len(entries) == part.rows:
            columns[places[0]] = entries
    if len(columns) < len(part.columns):
        return ""
    return "\n".join(map(", ".join, zip(*(columns[at] for at in sorted(columns)))))


def _row(part: Trace, line: str) -> list[str] | None:
    for text in _without_name(line):
        clauses = [clause for clause in _clauses(text) if clause.members]
        spoken = {word for clause in clauses for word in (*clause.before, *clause.after)}
        if words.ARITHMETIC & spoken or any(clause.role == "alternative" for clause in clauses):
            continue
        mains = [clause for clause in clauses if clause.role in ("main", "conclusion")]
        named = [clause for clause in mains if places_named(clause, part.columns)]
        starts = [at for at, clause in enumerate(mains) if clause.role == "conclusion"]
        # Besides its entries, a row may show its inputs, or the working that leads to it.
        for group in (mains, named, mains[starts[-1] :] if starts else []):
            if row := gathered(group, part.columns, len(part.columns), in_order=True):
                return row
    return None


def _without_name(line: str) -> Iterator[str]:
    """Yield the line without each thing that may be the row's name, and then the whole line."""
    for name in (_ROW_NAME.match(line), _COLON.search(outline(line))):
        if name:
            yield line[name.end() :].lstrip(" :")
    yield line
