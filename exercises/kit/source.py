"""Turns a solution into a program that stands alone, as a student would have handed it in."""

import ast
import dis
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import CodeType, ModuleType
from typing import Any

from lemmata.exercises import course_folder
from lemmata.exercises.kit.slips import AuthorSlip

Definition = Callable[..., Any]  # a function or a class
HEADING = "from __future__ import annotations"


def standalone(definition: Definition, name: str) -> str:
    """A function or class under `name`, after the imports, constants and helpers that it uses."""
    return standalone_together({name: definition})


def standalone_together(definitions: Mapping[str, Definition]) -> str:
    """Like `standalone`, for several definitions by the names that they are to have."""
    gathered = Gathered(*definitions.values())
    blocks = gathered.blocks
    for name, definition in definitions.items():
        if (own := definition.__name__) == name:
            continue
        if name in blocks:  # it builds on the solution itself, whose name it is about to take
            blocks = {
                key: text
                if key != name and key in definitions
                else _renamed(text, name, f"right_{name}")
                for key, text in blocks.items()
            }
        blocks = {key: _renamed(text, own, name) for key, text in blocks.items()}
    heading = [HEADING, *sorted(gathered.imports.values(), reverse=True)]
    return "\n\n".join(
        ["\n".join([*heading, *gathered.constants.values()]) + "\n", *blocks.values()]
    )


class Gathered:
    """The source of some definitions, and of everything in their file that they use."""

    def __init__(self, *definitions: Definition) -> None:
        self.imports: dict[str, str] = {}
        self.constants: dict[str, str] = {}
        self.blocks: dict[str, str] = {}  # each comes after those that it uses
        self._seen: set[str] = set()
        for definition in definitions:
            self._add_definition(definition)

    def _add_definition(self, definition: Definition) -> None:
        if definition.__name__ in self._seen:
            return
        bare = inspect.unwrap(definition)
        if bare.__name__ == "<lambda>" or getattr(bare, "__closure__", None):
            raise AuthorSlip(f"{bare.__qualname__} must be a top-level def")
        self._add(bare.__name__, textwrap.dedent(inspect.getsource(bare)), namespace_of(bare))

    def _add(self, name: str, text: str, namespace: dict[str, Any]) -> None:
        self._seen.add(name)
        code = compile(f"{HEADING}\n{text}", name, "exec")
        used = [
            each
            for each in dict.fromkeys(_global_names(code))
            if each in namespace and each != "__name__"
        ]
        for each in used:
            if is_literal(namespace[each]):
                self.constants[each] = f"{each} = {namespace[each]!r}"
        if "__file__" in used:  # in the sandbox, the course's files lie in the working folder
            self.constants["__file__"] = (
                f"__file__ = {course_folder.local(namespace['__file__'])!r}"
            )
        for each in reversed(used):
            if each not in self._seen and each not in self.constants:
                self._add_used(each, namespace, name)
        self.blocks[name] = text

    def _add_used(self, name: str, namespace: dict[str, Any], user: str) -> None:
        value = namespace[name]
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        own_name = getattr(value, "__name__", "")
        if callable(value) and home == namespace["__name__"] and own_name == name:
            self._add_definition(value)
        elif assignment := _assignment_of(name, namespace):
            self._add(name, assignment, namespace)
        elif written := _imports_of(name, namespace):
            self.imports[name] = written
        elif not home or not own_name or home.startswith("lemmata"):
            raise AuthorSlip(f"{user} uses {name}, which students cannot import")
        elif isinstance(value, ModuleType):
            self.imports[name] = f"import {home}" + (f" as {name}" if name != home else "")
        else:
            alias = f" as {name}" if name != own_name else ""
            self.imports[name] = f"from {home} import {own_name}{alias}"


def namespace_of(definition: Definition) -> dict[str, Any]:
    """The global names of the file that holds it."""
    bare = inspect.unwrap(definition)
    return getattr(bare, "__globals__", None) or vars(sys.modules[bare.__module__])


def is_literal(value: object) -> bool:
    with suppress(ValueError, SyntaxError, TypeError):
        is_simple = isinstance(value, int | float | str | tuple | list | dict | None)
        return is_simple and bool(ast.literal_eval(repr(value)) == value)
    return False


def _assignment_of(name: str, namespace: dict[str, Any]) -> str:
    """The last top-level statement of the author's file that assigns to `name`."""
    if isinstance(namespace[name], ModuleType) or "__file__" not in namespace:
        return ""
    text = inspect.getsource(sys.modules[namespace["__name__"]])
    for node in reversed(ast.parse(text).body):
        if isinstance(node, ast.Assign | ast.AnnAssign):
            stored = (n for n in ast.walk(node) if isinstance(getattr(n, "ctx", 0), ast.Store))
            if any(getattr(each, "id", "") == name for each in stored):
                return f"{ast.get_source_segment(text, node)}\n"
    return ""


def _imports_of(name: str, namespace: dict[str, Any]) -> str:
    """The author's own imports of a name whose value does not tell where it came from.

    That is so of a table in a course module, and of the package in `import package.module`.
    """
    value = namespace[name]
    is_module = isinstance(value, ModuleType)
    if "__file__" not in namespace or (hasattr(value, "__name__") and not is_module):
        return ""
    lines: list[str] = []
    for node in ast.parse(inspect.getsource(sys.modules[namespace["__name__"]])).body:
        if isinstance(node, ast.Import):
            dotted = (a.name for a in node.names if a.name.startswith(f"{name}.") and not a.asname)
            lines += (f"import {each}" for each in dotted)
        elif isinstance(node, ast.ImportFrom) and not is_module and not node.level:
            for alias in node.names:
                own = name if alias.name == "*" else alias.name
                is_it = getattr(sys.modules.get(node.module or ""), own, None) is value
                if is_it and (alias.asname or own) == name:
                    lines = [f"from {node.module} import {own} as {name}"]
    return "\n".join(line for line in lines if line.split()[1].partition(".")[0] != "lemmata")


def edited(source: str, edits: Mapping[str, str]) -> str:
    """
    >>> edited("y = s > 0", {"> 0": ">= 0"})
    'y = s >= 0'
    """
    for old, new in edits.items():
        if source.count(old) != 1:
            raise AuthorSlip(f"{old!r} must occur once in the solution, not {source.count(old)}")
        source = source.replace(old, new)
    return source


def defined(source: str) -> dict[str, Any]:
    """Runs an author's own source, and gives its names. Students' code never comes this way."""
    namespace: dict[str, Any] = {"__name__": __name__}
    exec(compile(source, "<mistake>", "exec"), namespace)
    return namespace


def _renamed(text: str, old: str, new: str) -> str:
    """Renames a function where it is defined or called, and a class wherever it is named."""
    return re.sub(rf"(?<![\w.]){old}" + (r"\b" if old[0].isupper() else r"(?=\()"), new, text)


def _global_names(code: CodeType) -> Iterator[str]:
    steps = dis.get_instructions(code)
    yield from (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
