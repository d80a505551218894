"""pandas data frames, which are compared by the labels of their columns and rows."""

import importlib
from typing import Any

from lemmata.values import arrays, series
from lemmata.values.dicts import subscript
from lemmata.values.kind import (
    Kind,
    Matcher,
    Place,
    Plain,
    Sender,
    Style,
    is_instance,
    key_of,
    source,
    tag_of,
    tagged,
    wrong_kind,
)
from lemmata.values.matching import Match, line_up


class Frames(Kind):
    """The plain form has the columns' names as its labels, and the index before the columns."""

    tag = "frame"

    def holds(self, value: Any) -> bool:
        return is_instance(value, "pandas", "DataFrame")

    def size(self, value: Any) -> int:
        return int(value.size)

    def precision(self, value: Any) -> float:
        return max(map(series.precision_of, value.dtypes), default=0)

    def source(self, value: Any, short: bool) -> str:
        if short and value.size > 2 * arrays.MOST_SHOWN:
            return f"<frame of {len(value)} rows, with columns {source(list(value.columns), True)}>"
        names = list(value.columns) if value.columns.is_unique else range(value.shape[1])
        columns = (
            f"{source(name)}: {series.column_source(column, short)}"
            for name, (_, column) in zip(names, value.items())
        )
        frame = f"pd.DataFrame({{{', '.join(columns)}}}{series.index_source(value.index, short)})"
        if value.columns.is_unique:
            return frame
        return f"{frame}.set_axis({source(list(value.columns))}, axis=1)"

    def send(self, value: Any, sender: Sender) -> Plain:
        columns = [value.index, *(column for _, column in value.items())]
        items = [series.send_column(column, sender) for column in columns]
        return tagged(self.tag, series.send_column(value.columns, sender), items)

    def is_well_formed(self, labels: list[Plain], items: list[Plain]) -> bool:
        lengths = {len(column) if isinstance(column, list) else None for column in items}
        return len(items) == len(labels) + 1 and len(lengths) == 1 and None not in lengths

    def receive(self, plain: Plain) -> Any:
        pandas, (index, *columns) = importlib.import_module("pandas"), plain["items"]
        data = dict(zip(map(key_of, plain["labels"]), map(series.received_column, columns)))
        return pandas.DataFrame(data, series.received_index(index))

    def show(self, plain: Plain, style: Style) -> str:
        index, *columns = plain["items"]
        return (
            f"pd.DataFrame({style(tagged('dict', plain['labels'], columns))}, index={style(index)})"
        )

    def described(self, plain: Plain) -> str:
        return "a data frame"

    def matcher(self, expected: Plain, place: Place, whole: Any) -> Matcher:
        index, *items = expected["items"]
        columns = [
            series.column_matcher(column, index, place.at(subscript(name), name), whole)
            for name, column in zip(expected["labels"], items)
        ]

        def by_labels(got: Plain, match: Match) -> None:
            if tag_of(got) != self.tag:
                match.complain(place, wrong_kind(got, expected))
                return
            positions, problem = line_up(got["labels"], expected["labels"], "column")
            rows, row_problem = series.rows_of(got["items"][0], index, whole.ordered)
            if problem or row_problem:
                match.complain(place, problem or row_problem)
                return
            for column, position in zip(columns, positions):
                column([got["items"][1 + position][row] for row in rows], match)

        return by_labels
