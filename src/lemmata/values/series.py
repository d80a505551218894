"""pandas series. A series is compared by its index, so the order of its rows does not count."""

import importlib
import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from lemmata.values import arrays, others
from lemmata.values.dicts import subscript
from lemmata.values.kind import (
    Kind,
    Matcher,
    Place,
    Plain,
    Sender,
    Style,
    brief,
    is_instance,
    key_of,
    source,
    tag_of,
    tagged,
    wrong_kind,
)
from lemmata.values.matching import Expected, Match, line_up
from lemmata.values.text import CHARACTERS_AN_ITEM

_NUMBERS = (int, float, bool)


class Series(Kind):
    tag = "series"

    def holds(self, value: Any) -> bool:
        return is_instance(value, "pandas", "Series")

    def size(self, value: Any) -> int:
        return len(value)

    def precision(self, value: Any) -> float:
        return precision_of(value.dtype)

    def source(self, value: Any, short: bool) -> str:
        if short and len(value) > arrays.MOST_SHOWN:
            return f"<series of {len(value)} rows>"
        name = "" if value.name is None else f", name={source(value.name)}"
        return f"pd.Series({column_source(value, short)}{index_source(value.index, short)}{name})"

    def send(self, value: Any, sender: Sender) -> Plain:
        return tagged(self.tag, send_column(value.index, sender), send_column(value, sender))

    def receive(self, plain: Plain) -> Any:
        pandas = importlib.import_module("pandas")
        return pandas.Series(received_column(plain["items"]), received_index(plain["labels"]))

    def show(self, plain: Plain, style: Style) -> str:
        return f"pd.Series({style(plain['items'])}, index={style(plain['labels'])})"

    def matcher(self, expected: Plain, place: Place, whole: Any) -> Matcher:
        column = column_matcher(expected["items"], expected["labels"], place, whole)

        def by_index(got: Plain, match: Match) -> None:
            if tag_of(got) != self.tag:
                match.complain(place, wrong_kind(got, expected))
                return
            rows, problem = rows_of(got["labels"], expected["labels"], whole.ordered)
            if problem:
                match.complain(place, problem)
                return
            column([got["items"][row] for row in rows], match)

        return by_index


def rows_of(got: list[Plain], expected: list[Plain], ordered: bool) -> tuple[Sequence[int], str]:
    """Finds the position of each expected row, or says why the index is wrong."""
    rows, problem = line_up(got, expected, "row")
    if ordered and not problem and list(rows) != sorted(rows):
        problem = f"has its rows in the order {brief(got)}, but should have {brief(expected)}"
    return rows, problem


def column_matcher(
    items: list[Plain], index: list[Plain], place: Place, whole: Expected
) -> Matcher:
    """Matches one column, whose rows are already in order. NaN and None are both missing."""
    if items and all(type(item) in _NUMBERS or item is None for item in items):
        numbers = np.array(_with_nan(items))
        fit = arrays.numbers_matcher(numbers, place, whole, lambda at: subscript(index[at[0]]))
        return lambda got, match: fit(_with_nan(got), match)
    places = (place.at(subscript(label)) for label in index)
    is_text = all(isinstance(item, str) or item is None or item != item for item in items)
    cells = list(map(whole.matcher, _with_none(items), places))

    def cell_by_cell(got: Plain, match: Match) -> None:
        if not (is_text and got == items):
            for cell, value in zip(cells, _with_none(got)):
                cell(value, match)

    return cell_by_cell


def _with_nan(items: list[Plain]) -> list[Plain]:
    return [math.nan if item is None else item for item in items]


def _with_none(items: list[Plain]) -> list[Plain]:
    return [None if item != item else item for item in items]


def send_column(column: Any, sender: Sender) -> list[Plain]:
    """Sends the values of a series or an index."""
    sender.spend(len(column))
    items: list[Any] = column.tolist()
    if column.dtype.kind in "bf" and isinstance(column.dtype, np.dtype):
        return items
    types = set(map(type, items))
    if types == {int} and max(max(items), -min(items)) <= 2**53:
        return items
    if types == {str} and (text := "".join(items)).isascii():
        sender.spend(len(text) // CHARACTERS_AN_ITEM)
        return items
    sender.spend(-len(column))  # they are counted one by one
    return sender.each(items)


def received_column(items: list[Plain]) -> list[Any]:
    return [others.Others().receive(i) if tag_of(i) == others.Others.tag else i for i in items]


def received_index(labels: list[Plain]) -> Any:
    keys = [key_of(label) for label in received_column(labels)]
    return sys.modules["pandas"].Index(keys)


def precision_of(dtype: Any) -> float:
    return float(np.finfo(dtype).eps) if isinstance(dtype, np.dtype) and dtype.kind == "f" else 0


def column_source(column: Any, short: bool) -> str:
    """Source for the values of a series or an index, which keeps their type."""
    pandas, dtype = sys.modules["pandas"], column.dtype
    if isinstance(dtype, pandas.CategoricalDtype):
        codes, categories = column.array.codes.tolist(), column_source(dtype.categories, short)
        return f"pd.Categorical.from_codes({codes}, {categories}, ordered={dtype.ordered})"
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        is_plain = dtype in (float, int, bool) and 0 < len(column) <= arrays.MOST_SPELT
        return source(column.tolist() if is_plain else column.to_numpy(), short)
    items = column.tolist()
    if dtype.kind in "mM" or isinstance(dtype, pandas.PeriodDtype):
        items = [None if item is pandas.NaT else str(item) for item in items]
    listed = source([None if item is pandas.NA else item for item in items], short)
    is_text = any(isinstance(item, str) for item in items) and str(dtype) == "str"
    if is_text or str(dtype) == "object":
        return listed if is_text or short else f"pd.Index({listed}, object, tupleize_cols=False)"
    return f"pd.array({listed}, '{dtype}')"


def index_source(index: Any, short: bool) -> str:
    """The argument that gives a series or a frame this index, unless it is the default."""
    pandas = sys.modules["pandas"]
    if isinstance(index, pandas.MultiIndex):
        levels = [column_source(index.get_level_values(n), short) for n in range(index.nlevels)]
        names = source(list(index.names))
        return f", index=pd.MultiIndex.from_arrays([{', '.join(levels)}], names={names})"
    if index.name is not None:
        return f", index=pd.Index({column_source(index, short)}, name={source(index.name)})"
    is_default = isinstance(index, pandas.RangeIndex) and (index.start, index.step) == (0, 1)
    return "" if is_default else f", index={column_source(index, short)}"
