"""Turns a solution into a program that stands alone, as a student would have handed it in."""

import dis
import inspect
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any


def standalone(function: Callable[..., Any], name: str) -> str:
    """The function under `name`, after the imports, constants and helpers that it uses."""
    imports: dict[str, str] = {}
    constants: dict[str, str] = {}
    helpers: dict[str, str] = {}

    def gather(current: Callable[..., Any]) -> None:
        if current.__name__ == "<lambda>" or current.__closure__:
            raise ValueError(f"{current.__qualname__} must be a top-level def")
        helpers[current.__name__] = textwrap.dedent(inspect.getsource(current))
        for used in _global_names(current.__code__):
            if used not in current.__globals__ or used in helpers:
                continue
            value = current.__globals__[used]
            home = value.__name__ if isinstance(value, ModuleType) else _home(value)
            if isinstance(value, FunctionType) and value.__globals__ is current.__globals__:
                gather(value)
            elif isinstance(value, int | float | str | tuple | list | dict):
                constants[used] = f"{used} = {value!r}"
            elif home.startswith("lemmata") or not home:
                raise ValueError(f"{current.__name__} uses {used}, which students cannot import")
            elif isinstance(value, ModuleType):
                imports[used] = f"import {home}" + (f" as {used}" if used != home else "")
            else:
                alias = f" as {used}" if used != value.__name__ else ""
                imports[used] = f"from {home} import {value.__name__}{alias}"

    gather(function)
    if function.__name__ != name:
        if name in helpers:
            # It builds on the solution itself, whose name it is about to take.
            helpers = {key: _renamed(text, name, f"right_{name}") for key, text in helpers.items()}
        helpers = {key: _renamed(text, function.__name__, name) for key, text in helpers.items()}
    heading = ["from __future__ import annotations", *sorted(imports.values(), reverse=True)]
    blocks = ["\n".join([*heading, *constants.values()]) + "\n", *reversed(helpers.values())]
    return "\n\n".join(blocks)


def edited(source: str, edits: Mapping[str, str]) -> str:
    """
    >>> edited("y = s > 0", {"> 0": ">= 0"})
    'y = s >= 0'
    """
    for old, new in edits.items():
        if source.count(old) != 1:
            raise ValueError(f"{old!r} must occur once in the solution, not {source.count(old)}")
        source = source.replace(old, new)
    return source


def defined(source: str, name: str) -> Callable[..., Any]:
    """Run an author's own source. Students' code never comes this way."""
    namespace: dict[str, Any] = {}
    exec(compile(source, f"<{name}>", "exec"), namespace)
    function: Callable[..., Any] = namespace[name]
    return function


def _home(value: object) -> str:
    return getattr(value, "__module__", None) or ""


def _renamed(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\w.]){old}(?=\()", new, text)


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
