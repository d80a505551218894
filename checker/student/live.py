"""Copies a function from a running notebook into the sandbox, where it cannot crash the kernel."""

import ast
import contextlib
import functools
import inspect
import io
import marshal
import os
import sys
import textwrap
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from lemmata.checker.sandbox.launch import library_path
from lemmata.checker.sandbox.task import Plan, Step
from lemmata.checker.submissions.model import Search
from lemmata.checker.submissions.slicing.parsed_file import is_stub
from lemmata.reports.record import Excerpt, ExerciseResult

MODULE, PLACE = "notebook", "your notebook"
CACHED = type(functools.cache(abs))


class CannotPack(Exception):
    """The function uses something that cannot be copied, such as an open file."""


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles a function, and notes the source and the cell of each function that it uses."""

    def __init__(self, file: io.BytesIO, place_of: Callable[[str], str]) -> None:
        super().__init__(file)
        self._place_of = place_of
        self.excerpts: dict[tuple[str, int], Excerpt] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CACHED):  # which would be pickled by name alone
            return functools.cache, (value.__wrapped__,)
        special = sys.modules.get("scipy.special")
        if isinstance(value, np.ufunc) and value is getattr(special, name := value.__name__, None):
            return getattr, (special, name)  # it does not know its own module
        if not isinstance(value, CodeType):
            return super().reducer_override(value)
        place = self._place_of(value.co_filename)
        with contextlib.suppress(OSError):
            lines, first = inspect.getsourcelines(value)
            self.excerpts[place, first] = Excerpt(place, first, "".join(lines).rstrip())
        return marshal.loads, (marshal.dumps(_placed(value, place)),)


def _placed(code: CodeType, place: str) -> CodeType:
    constants = tuple(_placed(c, place) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_filename=place, co_consts=constants)


def search_for(function: Callable[..., Any], name: str, place_of: Callable[[str], str]) -> Search:
    """Packs `function` and the globals that it uses, as if found in a file under `name`."""
    if _is_unwritten(function):
        return Search([], [], [], [], only_stub=True)
    pickled = io.BytesIO()
    pickler = _Pickler(pickled, place_of)
    try:
        with _own_modules_by_value():
            pickler.dump(function)
    except Exception as error:
        raise CannotPack(str(error)) from error
    excerpts = [excerpt for _, excerpt in sorted(pickler.excerpts.items())]
    # The sandbox points only at lines in places that a step comes from.
    steps = [_step("pass", place) for place in sorted({excerpt.place for excerpt in excerpts})]
    steps.append(_step(f"import cloudpickle\n{name} = cloudpickle.loads({pickled.getvalue()!r})"))
    return Search([Plan(MODULE, {MODULE: steps}, {}, ["cloudpickle"], excerpts)], [], [], [])


def _is_unwritten(function: Callable[..., Any]) -> bool:
    with contextlib.suppress(OSError, TypeError, SyntaxError):  # without its source, it is run
        return any(map(is_stub, ast.parse(textwrap.dedent(inspect.getsource(function))).body[:1]))
    return False


def may_be_badly_copied(result: ExerciseResult) -> bool:
    """Whether the fault may lie in the copy: it would not load, or lacks the student's files."""
    return result.reason in ("statement failed", "missing library", "refused")


def _step(source: str, place: str = PLACE) -> Step:
    return Step(marshal.dumps(compile(source, place, "exec")), place)


@contextlib.contextmanager
def _own_modules_by_value() -> Iterator[None]:
    """Has the student's own modules pickled whole, since the sandbox can import only libraries."""
    libraries = tuple(library_path())
    settled = {"__main__", "lemmata", *cloudpickle.list_registry_pickle_by_value()}
    own = [
        module
        for name, module in list(sys.modules.items())
        if "." not in name and name not in settled and type(module) is ModuleType
        if module.__name__ == name and (file := vars(module).get("__file__"))
        if not os.path.realpath(file).startswith(libraries)
    ]
    with contextlib.ExitStack() as stack:
        for module in own:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield
