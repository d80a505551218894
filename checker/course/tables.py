"""Reads and writes tables as spreadsheets and course platforms save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple, NoReturn

from lemmata.checker.errors import CannotRun
from lemmata.checker.submissions.text import decode

LARGEST = 100 * 2**20
MOST_TITLE_ROWS = 30
_SAVED_AS_TEXT = re.compile(r"""^="(.*)"$|(^|[;\n])'(?=[\s"']*[=+\-@＝＋－＠])|^'(?=\d+$)""")


class Row(NamedTuple):
    line: int
    cells: list[str]  # at least as many as the header has

    def text(self, column: int | None) -> str:
        """Returns a cell without padding, or the marks that make a spreadsheet keep it as text."""
        if column is None:
            return ""
        cell = unicodedata.normalize("NFC", self.cells[column]).strip().strip("\u200b\ufeff")
        return _SAVED_AS_TEXT.sub(lambda found: found[1] or found[2] or "", cell)


@dataclass(frozen=True)
class Table:
    name: str
    delimiter: str
    header: list[str]
    rows: list[Row]  # without the empty ones

    def column(self, *headings: str) -> int | None:
        """Returns the column of the first of `headings`, spelt as by `plain`, that is here."""
        for heading in headings:
            columns = [i for i, each in enumerate(self.plain_header) if each == heading]
            if columns[1:] and len({tuple(row.text(c) for row in self.rows) for c in columns}) > 1:
                raise CannotRun(
                    f"{self.name} has two different columns headed "
                    f"{self.header[columns[0]].strip()!r}. Rename or delete one."
                )
            if columns:
                return columns[0]
        return None

    @cached_property
    def plain_header(self) -> list[str]:
        return list(map(plain, self.header))

    def overflows(self, row: Row) -> bool:
        """Whether the row goes on past the last heading, as after a comma that is not in quotes."""
        return any(map(str.strip, row.cells[len(self.header) :]))

    def refuse(self, row: Row, message: str) -> NoReturn:
        raise CannotRun(f"{self.name}, line {row.line}: {message}")


def plain(text: str) -> str:
    """Returns only the letters and digits, in lower case and without accents.

    >>> plain(" E-mail_Address"), plain("Zoë")
    ('emailaddress', 'zoe')
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def contents(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST:
            raise CannotRun(f"{path} is larger than {LARGEST >> 20} MB.")
        return path.read_bytes()
    except OSError as error:
        raise CannotRun(f"Cannot read {path}: {error.strerror}.") from None


def parse_table(
    raw: bytes, name: str, is_header: Callable[[list[str], list[str]], bool], wanted: str
) -> Table:
    """Finds a table's delimiter and its row of headings, and reads the rows below that.

    `is_header` sees a row and the next. `wanted` describes the header, should none be found.
    """
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CannotRun(f"{name} is a workbook. Save it as “CSV UTF-8”.")
    try:
        text = decode(raw).rstrip("\x1a")
    except ValueError:
        raise CannotRun(f"{name} is not text. Save it as “CSV UTF-8”.") from None
    csv.field_size_limit(LARGEST)
    found = []
    for delimiter in ",;\t|":
        top = list(islice(_rows(text, delimiter), MOST_TITLE_ROWS))
        for row, below in zip(top, [*top[1:], Row(0, [])]):
            if is_header(row.cells, below.cells):
                found.append((row, delimiter))
                break
    if not found:
        raise CannotRun(f"{name} has no row of headings with {wanted}.")
    header, delimiter = max(found, key=lambda pair: len(pair[0].cells))
    width = len(header.cells)
    rows = [
        Row(row.line, row.cells + [""] * (width - len(row.cells)))
        for row in _rows(text, delimiter, name)
        if row.line > header.line and row.cells != header.cells
    ]
    return Table(name, delimiter, header.cells, rows)


def _rows(text: str, delimiter: str, complain_of: str = "") -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=bool(complain_of)
    )
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise CannotRun(
            f"{complain_of}, line {line}: a quotation mark is not closed at the end of its cell."
        ) from None


def as_csv(rows: Iterable[Iterable[str]], delimiter: str = ",", *, quoted: bool = False) -> bytes:
    """Writes a table, with the byte order mark by which Excel knows UTF-8."""
    sheet = io.StringIO()
    quoting: Final = csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL
    csv.writer(sheet, delimiter=delimiter, quoting=quoting).writerows(rows)
    return sheet.getvalue().encode("utf-8-sig")


def number(text: str) -> float | None:
    """Reads a cell that holds only a number, with a decimal point or comma.

    >>> number("1,50"), number(" .5"), number("1.5 marks"), number("nan")
    (1.5, 0.5, None, None)
    """
    text = unicodedata.normalize("NFKC", text).strip().replace(",", ".")
    is_number = re.fullmatch(r"\+?(\d{1,15}(\.\d*)?|\.\d+)([eE][+-]\d\d?)?", text)
    return float(text) if is_number else None
