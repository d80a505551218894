"""What code exercises and typed exercises share."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar

from lemmata.exercises import course_folder
from lemmata.exercises.kit.slips import AuthorSlip

T = TypeVar("T")

Level = Literal["warm-up", "core", "hard"]


# No declaration in the kit is frozen or has a repr: making those doubles the time to import it.
@dataclass(kw_only=True, eq=False, repr=False)
class Listed:
    """All prose in an exercise is Markdown with `$…$` maths, except titles, which are plain."""

    id: str
    title: str
    topic: str = "course"
    level: Level = "core"
    hints: Sequence[str] = ()  # in steps, the gentlest first
    laws: Sequence[str] = ()  # "topic/id" of the reference's laws and traps that it teaches

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", self.id):
            raise AuthorSlip(f"the id {self.id!r} must be lower-case words joined by hyphens")


@dataclass(eq=False, repr=False)
class Named:
    """A misconception. Its hint teaches without giving the answer."""

    id: str
    title: str
    hint: str


@cache
def parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    """The names that a function asks for. A parameter with a default asks for nothing."""
    declared = inspect.signature(function).parameters.values()
    return tuple(p.name for p in declared if p.default is p.empty)


def call_by_name(function: Callable[..., T], available: Mapping[str, Any]) -> T:
    """Call an author's function with just the values that its parameters name.

    >>> call_by_name(lambda k: k + 1, {"X": [], "k": 2})
    3
    """
    with course_folder.entered_for(function):
        return function(*[available[name] for name in parameters(function)])


def shares(weights: Sequence[float]) -> list[str]:
    """
    >>> shares([3, 1])
    ['75%', '25%']
    """
    return [f"{round(100 * weight / sum(weights), 1):g}%" for weight in weights]
