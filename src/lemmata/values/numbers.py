"""Numbers, truth values and None."""

import math
from numbers import Number
from typing import Any

import numpy as np

from lemmata.values import arrays, others
from lemmata.values.kind import Kind, Matcher, Place, Plain, Sender, Style

EXACT_IN_A_FLOAT = 2**53


class Numbers(Kind):
    tag = "number"

    def holds(self, value: Any) -> bool:
        is_number = isinstance(value, Number | np.bool_) and not isinstance(value, np.timedelta64)
        return value is None or is_number

    def size(self, value: Any) -> int:
        return 1

    def precision(self, value: Any) -> float:
        return float(np.finfo(value).eps) if isinstance(value, np.floating) else 0

    def source(self, value: Any, short: bool) -> str:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, float) and not math.isfinite(value):
            return str(value).replace("nan", "np.nan").replace("inf", "np.inf")
        if value is None or type(value) in (bool, int, float, complex):
            return repr(value)
        return others.Others().source(value, short)

    def send(self, value: Any, sender: Sender) -> Plain:
        if value is None or type(value) in (float, bool):
            return value
        if isinstance(value, float):
            return float(value)
        if isinstance(value, int | np.integer | np.bool_):
            whole = value.item() if isinstance(value, np.generic) else int(value)
            return whole if abs(whole) <= EXACT_IN_A_FLOAT else others.long_integer(whole)
        return others.real_part(value)

    def show(self, plain: Plain, style: Style) -> str:
        return f"{plain + 0:.{style.digits}g}" if isinstance(plain, float) else str(plain)

    def described(self, plain: Plain) -> str:
        return "None" if plain is None else "a single number"

    def matcher(self, expected: Plain, place: Place, whole: Any) -> Matcher:
        if expected is None:
            return super().matcher(expected, place, whole)
        return arrays.numbers_matcher(np.array(expected), place, whole)
