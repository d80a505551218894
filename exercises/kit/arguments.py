"""A case is plain data, which can be stored, sent to the sandbox and printed as a call.

A number or a text stands for itself, and nested lists for an array. Any other argument is a dict
whose "source" rebuilds it, perhaps with a shorter text to be "shown" and its "size".
"""

import ast
import math
import pickle
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from lemmata import values

Case = dict[str, Any]

MOST_LISTED = 2000  # numbers in an array that is stored as lists
MOST_SHOWN = 800  # numbers of such an array, in a call
LONGEST_SHOWN = 1500  # characters of any other argument
_LIBRARIES = {"np": "numpy", "pd": "pandas", "torch": "torch"}
_STRING = re.compile(r"""(['"])(?:[^'"\\]++|\\.|(?!\1).)*+\1""")


class Source(NamedTuple):
    """An argument that is made by evaluating Python, with NumPy as `np`."""

    text: str


def generator_argument(seed: int) -> Source:
    """Arrives as a NumPy `Generator`."""
    return Source(f"np.random.default_rng({int(seed)})")


def function_argument(formula: Any, variables: Sequence[Any]) -> Source:
    """Arrives as a function of one vector: a number for a SymPy scalar, an array for a vector.

    >>> import sympy as sp
    >>> a, b = sp.symbols("a b")
    >>> function_argument([2 * a, sp.exp(b)], [a, b]).text
    'lambda x: np.array([2*x[0], np.exp(x[1])], dtype=float)'
    """
    import sympy as sp
    from sympy.printing.numpy import NumPyPrinter

    entries = {symbol: sp.Symbol(f"x[{i}]") for i, symbol in enumerate(variables)}

    def printed(expression: Any) -> str:
        source: str = NumPyPrinter().doprint(sp.S(expression).xreplace(entries))
        return source.replace("numpy.", "np.")

    if np.iterable(formula):
        return Source(f"lambda x: np.array([{', '.join(map(printed, formula))}], dtype=float)")
    return Source(f"lambda x: float({printed(formula)})")


def is_sequence_of_numbers(value: Any) -> bool:
    """Whether it is a rectangular block of real numbers, which by default arrives as an array."""

    def holds_numbers(item: Any) -> bool:
        if isinstance(item, np.ndarray | np.generic):
            return item.dtype.kind in "biuf"
        if isinstance(item, list | tuple | range):
            return all(map(holds_numbers, item))
        return isinstance(item, Real) or type(item).__module__.startswith("sympy")

    if isinstance(value, Source) or not isinstance(value, list | tuple | range | np.ndarray):
        return False
    try:
        return holds_numbers(value) and np.array(value, dtype=float) is not None
    except (ValueError, TypeError, OverflowError):
        return False


def stored_array(array: Any, *, as_lists: bool) -> Any:
    """The stored form of an array. With `as_lists`, even a large one is stored as lists."""
    is_spelt = array.size or (array.ndim == 1 and array.dtype == float)
    if is_spelt and (as_lists or array.size <= MOST_LISTED) and np.isfinite(array).all():
        return (array + 0).tolist()  # adding zero turns −0.0 into 0.0
    return stored(array)


def stored(value: Any) -> Any:
    """The stored form of an argument that is to arrive just as it is."""
    if isinstance(value, Source):
        return {"source": value.text}
    value = value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value
    is_number = type(value) in (int, float) and abs(value) < 2**63 and math.isfinite(value)
    is_text = type(value) is str and len(value) < LONGEST_SHOWN and value.isprintable()
    if value is None or type(value) is bool or is_number or is_text:
        return value
    source, shown = _interned(values.source(value)), values.source(value, short=True)
    argument = {"source": source, "size": values.size(value)}
    if shown != source:
        argument["shown"] = shown if len(shown) < LONGEST_SHOWN else f"{shown[:LONGEST_SHOWN]}…"
    return argument


@lru_cache(16)
def _interned(source: str) -> str:
    """One copy of a text, so that data that every case holds is in memory only once."""
    return source


def libraries_of(case: Case) -> set[str]:
    """The libraries that its arguments are made with."""
    sources = (value["source"] for value in case.values() if isinstance(value, dict))
    return {_LIBRARIES[name] for source in sources for name in _names_in(source)}


def _names_in(source: str) -> list[str]:
    code = _STRING.sub("", source)
    return [name for name in _LIBRARIES if f"{name}." in code]


def _expression(source: str) -> str:
    """The source with its own imports, so that it can be evaluated anywhere."""
    names = _names_in(source)
    imports = (f"__import__('{_LIBRARIES[name]}')" for name in names)
    return f"(lambda {', '.join(names)}: {source})({', '.join(imports)})"


@lru_cache(16)
def _maker(source: str, may_evaluate: bool) -> Callable[[], Any]:
    """A picklable function that makes a fresh argument. Frames are quicker to unpickle."""
    expression = _expression(source)
    if may_evaluate and "pd" in _names_in(source):
        return partial(pickle.loads, pickle.dumps(eval(expression, {})))
    return partial(eval, expression, {})


class _Array:
    """Pickles as `np.array(lists)`, which for a small array is quicker than NumPy's own way."""

    def __init__(self, lists: list[Any]) -> None:
        self._lists = lists

    def __reduce__(self) -> tuple[Any, ...]:
        return np.array, (self._lists,)


def pickled(cases: Sequence[Case], *, may_evaluate: bool = True) -> bytes:
    """Unpickles as a tuple of arguments for each case. A `partial` among them makes the argument.

    Without `may_evaluate`, no source is evaluated until it is in the sandbox.
    """

    def travelling(value: Any) -> Any:
        if isinstance(value, dict):
            return _maker(value["source"], may_evaluate)
        return _Array(value) if isinstance(value, list) else value

    return pickle.dumps([tuple(map(travelling, case.values())) for case in cases])


def fresh_argument(value: Any) -> Any:
    """An argument exactly as a function in the sandbox receives it."""
    if isinstance(value, dict):
        return _maker(value["source"], True)()
    return np.array(value) if isinstance(value, list) else value


def fresh_arguments(case: Case) -> tuple[Any, ...]:
    return tuple(map(fresh_argument, case.values()))


def written_argument(value: Any) -> str:
    """
    >>> written_argument([1.0, 2.0]), written_argument(stored({"k": (3,)}))
    ('np.array([1.0, 2.0])', "{'k': (3,)}")
    """
    if isinstance(value, dict):
        return str(value.get("shown", value["source"]))
    if isinstance(value, list):
        is_short = np.size(value) <= MOST_SHOWN
        return f"np.array({value})" if is_short else f"<array of shape {np.shape(value)}>"
    return repr(value)


def is_shortened(value: Any) -> bool:
    """Whether `written_argument` leaves some of it out, so that it is no longer Python."""
    try:
        ast.parse(written_argument(value), mode="eval")
    except (SyntaxError, ValueError):
        return True
    return False


def written_value(value: Any, digits: int = 8) -> str:
    """
    >>> written_value((np.array([0.1 + 0.2, 2.0]), 3))
    '([0.3, 2], 3)'
    """
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        inner = ", ".join(written_value(item, digits) for item in value)
        return f"[{inner}]" if isinstance(value, list) else f"({inner})"
    return f"{value + 0:.{digits}g}" if isinstance(value, float) else str(value)


def size(case: Case) -> tuple[int, float]:
    """Orders cases, smallest first: by how many items they hold, then by how long they read."""
    numbers = sum(np.size(v) for v in case.values() if isinstance(v, list))
    numbers += sum(v.get("size", 0) for v in case.values() if isinstance(v, dict))
    counts = sum(abs(v) for v in case.values() if isinstance(v, int))
    return numbers, len(str(case)) + counts
