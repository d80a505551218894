"""A case is plain data, which can be stored, sent to the sandbox and printed as a call.

An array is nested lists. A function is NumPy source, and a random generator is its seed.
"""

import operator
import pickle
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Case = dict[str, Any]


class Seeded(NamedTuple):
    make: Callable[[np.random.Generator], Case]


def seeded(make: Callable[[np.random.Generator], Case]) -> Seeded:
    """Cases built from a NumPy generator: quicker than a strategy, and more evenly spread."""
    return Seeded(make)


def drawn(inputs: "Seeded | SearchStrategy[Case]", seed: int, count: int) -> list[Case]:
    if isinstance(inputs, Seeded):
        rng = np.random.default_rng(seed)
        return [inputs.make(rng) for _ in range(count)]
    from lemmata.reference.kit.seeding import draw  # loads Hypothesis

    return draw(inputs, seed=seed, cases=count)


def generator_argument(seed: int) -> dict[str, str]:
    """Arrives as a NumPy `Generator`."""
    return {"source": f"np.random.default_rng({int(seed)})"}


def function_argument(formula: Any, variables: Sequence[Any]) -> dict[str, str]:
    """Arrives as a function of one vector: a number for a SymPy scalar, an array for a vector.

    >>> import sympy as sp
    >>> a, b = sp.symbols("a b")
    >>> function_argument([2 * a, sp.exp(b)], [a, b])["source"]
    'lambda x: np.array([2*x[0], np.exp(x[1])], dtype=float)'
    """
    import sympy as sp
    from sympy.printing.numpy import NumPyPrinter

    entries = {symbol: sp.Symbol(f"x[{i}]") for i, symbol in enumerate(variables)}

    def printed(expression: Any) -> str:
        source: str = NumPyPrinter().doprint(sp.S(expression).xreplace(entries))
        return source.replace("numpy.", "np.")

    if np.iterable(formula):
        return {"source": f"lambda x: np.array([{', '.join(map(printed, formula))}], dtype=float)"}
    return {"source": f"lambda x: float({printed(formula)})"}


def as_plain(arguments: Mapping[str, Any], names: Sequence[str], integers: Sequence[str]) -> Case:
    """The arguments in the order of `names`, with arrays of floats unless listed in `integers`."""
    if set(arguments) != set(names):
        raise ValueError(f"a case gives {sorted(arguments)}, but the solution takes {list(names)}")

    def plain(name: str) -> Any:
        value = arguments[name]
        if isinstance(value, list | tuple | range | np.ndarray):
            # Adding zero turns −0.0 into 0.0.
            return (np.array(value, dtype=int if name in integers else float) + 0).tolist()
        value = value.item() if isinstance(value, np.generic) else value
        if not isinstance(value, int | float | str | dict | None):
            raise ValueError(
                f"a case gives {name} as a {type(value).__name__}, which cannot be stored: "
                "use an int, a float, a string or an array"
            )
        return value

    return {name: plain(name) for name in names}


class _Recipe:
    """Pickles as the result of a call, which is how even a lambda reaches the sandbox."""

    def __init__(self, make: Callable[..., Any], *given: Any) -> None:
        self._call = make, given

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


def _argument(value: Any, call: Callable[..., Any]) -> Any:
    if isinstance(value, dict):
        return call(eval, f"(lambda np: {value['source']})(__import__('numpy'))", {})
    # For a small array this is several times quicker than NumPy's own way to unpickle.
    return call(np.array, value) if isinstance(value, list) else value


def pickled(cases: Sequence[Case]) -> bytes:
    """Unpickles as a tuple of fresh arguments for each case."""
    return pickle.dumps([tuple(_argument(v, _Recipe) for v in case.values()) for case in cases])


def fresh_arguments(case: Case) -> tuple[Any, ...]:
    """The arguments exactly as a function in the sandbox receives them."""
    return tuple(_argument(value, operator.call) for value in case.values())


def written_call(function: str, case: Case) -> str:
    """
    >>> written_call("f", {"x": [1.0, 2.0], "k": 3})
    'f(np.array([1.0, 2.0]), 3)'
    """
    arguments = (
        f"np.array({v})" if isinstance(v, list) else v["source"] if isinstance(v, dict) else repr(v)
        for v in case.values()
    )
    return f"{function}({', '.join(arguments)})"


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
    """Orders cases, smallest first: by how many numbers they hold, then by how long they read."""
    numbers = sum(np.size(v) for v in case.values() if isinstance(v, list))
    counts = sum(abs(v) for v in case.values() if isinstance(v, int))
    return numbers, len(str(case)) + counts
