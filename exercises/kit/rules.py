"""Rules about how a function is written. Each is watched for as the function runs."""

import builtins
import keyword
import sys
from collections.abc import Sequence
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from lemmata.exercises.kit.slips import AuthorSlip

RuleKind = Literal["no loops", "unchanged", "exact shapes", "must call", "without"]

_ALIASES = {"np": "numpy", "pd": "pandas", "F": "torch.nn.functional", "nn": "torch.nn"}
_LOOPS = ("for", "while", "loop", "loops", "comprehension", "comprehensions")


class Rule(NamedTuple):
    kind: RuleKind
    names: tuple[str, ...] = ()

    @property
    def sentence(self) -> str:
        """The rule as a statement gives it, in Markdown."""
        names = [f"`{name.removeprefix('builtins.')}`" for name in self.names]
        return {
            "no loops": "Use no Python loop or comprehension.",
            "unchanged": f"Leave {' and '.join(names) or 'your arguments'} unchanged.",
            "exact shapes": "Shapes must be exact: a column does not stand for a vector.",
            "must call": f"Call {' and '.join(names)}.",
            "without": f"Do without {' or '.join(names)}.",
        }[self.kind]


def no_loops() -> Rule:
    """No `for`, `while` or comprehension may go round, and nor may `np.vectorize` and its like."""
    return Rule("no loops")


def unchanged(*arguments: str) -> Rule:
    """These arguments, or else all of them, must be the same after the call."""
    return Rule("unchanged", arguments)


def exact_shapes() -> Rule:
    """A row or a column no longer stands for a vector, nor a container for its one number."""
    return Rule("exact shapes")


def must_call(function: str) -> Rule:
    """The code must call a Python function of this name: the student's own, or the course's."""
    name = getattr(function, "__name__", function)
    if not (isinstance(name, str) and name.isidentifier()):
        raise AuthorSlip('`must_call` takes the name of one Python function, such as "sigmoid".')
    return Rule("must call", (name,))


def without(*names: str) -> Rule:
    """The code must not call these packages or functions, nor methods of the same names."""
    if not names:
        raise AuthorSlip('`without` needs a name, as in without("numpy.mean").')
    return Rule("without", enforceable(names, "without"))


def enforceable(names: Sequence[str], field: str) -> tuple[str, ...]:
    """The full dotted names of what is banned. A ban that could never apply is a slip."""
    return tuple(_full_name(name, field) for name in names)


def _full_name(name: object, field: str) -> str:
    if not isinstance(name, str):
        raise AuthorSlip(f'`{field}` takes names in quotes, such as "numpy.mean".')
    if name.strip().lower().split(" ")[0] in _LOOPS:
        raise AuthorSlip(f"`{field}` cannot ban {name!r}. Give rules=[no_loops()] instead.")
    first, *rest = words = name.split(".")
    is_dotted = all(word.isidentifier() and not keyword.iskeyword(word) for word in words)
    if not is_dotted or name in ("recursion", "print", "builtins"):
        raise AuthorSlip(f"`{field}` cannot ban {name!r}: only packages and functions can be.")
    if hasattr(builtins, first) and first not in sys.stdlib_module_names:
        if isinstance(getattr(builtins, first), type) and not rest:
            raise AuthorSlip(f"`{field}` cannot ban the type {name}: only its methods can be.")
        first = f"builtins.{first}"
    elif not rest and first not in sys.stdlib_module_names and first not in _ALIASES:
        owners = {"numpy": np, "list": list, "str": str, "dict": dict}
        if owner := next((key for key, each in owners.items() if hasattr(each, name)), None):
            raise AuthorSlip(
                f'`{field}` needs the full name of {name!r}, such as "{owner}.{name}".'
            )
    full = ".".join([_ALIASES.get(first, first), *rest])
    package, *path = full.split(".")
    if package in ("numpy", "pandas", "torch", "builtins", "math") and package in sys.modules:
        try:
            reduce(getattr, path, sys.modules[package])
        except AttributeError:
            raise AuthorSlip(f"`{field}` names {name}, which does not exist.") from None
    return full
