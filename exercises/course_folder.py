"""Lets an author's code import the course's modules and read its data, outside the sandbox."""

import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, chdir, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType


@dataclass(frozen=True)
class CourseFolder:
    """An assignment's folder. As an import finder, it offers only the modules in `files`."""

    path: Path
    digest: str  # of the course's files
    import_path: tuple[str, ...]
    names: frozenset[str]  # of the top-level modules and packages

    @cached_property
    def module_paths(self) -> tuple[str, ...]:
        """How the paths of the course's modules begin."""
        tops = (os.path.join(folder, name) for folder in self.import_path for name in self.names)
        return tuple(top + ending for top in tops for ending in (".py", os.sep))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(name, self.import_path) if name in self.names else None

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Makes this the working folder for a while, and the source of the course's modules."""
        if self not in sys.meta_path:
            self._take_over_imports()
        before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            with chdir(self.path):
                yield
        finally:
            sys.dont_write_bytecode = before

    def _take_over_imports(self) -> None:
        """One process may load two courses, or two versions of one, each with its own `utils`."""
        for other in [each for each in sys.meta_path if isinstance(each, CourseFolder)]:
            sys.meta_path.remove(other)
            loaded = [name for name in sys.modules if name.partition(".")[0] in other.names]
            _set_aside[other] = {name: sys.modules.pop(name) for name in loaded}
        sys.modules.update(_set_aside.pop(self, {}))
        sys.meta_path.insert(0, self)
        importlib.invalidate_caches()


_set_aside: dict[CourseFolder, dict[str, ModuleType]] = {}
_by_file: dict[str, CourseFolder | None] = {}


def assign(file: Path, folder: CourseFolder | None) -> None:
    """Says in which folder, if any, the code of an author's file is to run from now on."""
    _by_file[str(file)] = folder


def digest_for(file: Path) -> str:
    """The hash of the course's files that an author's file can use, or "" if there are none."""
    return folder.digest if (folder := _by_file.get(str(file))) else ""


def local(file: str) -> str:
    """The path of an author's file from its course folder, if it has one."""
    folder = _by_file.get(file)
    return Path(os.path.relpath(os.path.realpath(file), folder.path)).as_posix() if folder else file


def entered_for(code: object) -> AbstractContextManager[None]:
    """Enters the course folder, if there is one, of an author's function or of a file's name."""
    function = getattr(code, "func", code)  # of a `partial`
    file = getattr(getattr(function, "__code__", None), "co_filename", code)
    if not _by_file or not isinstance(file, str):
        return nullcontext()
    folder = _by_file.get(file) or _holder_of(file)
    return folder.entered() if folder else nullcontext()


def _holder_of(file: str) -> CourseFolder | None:
    """The course now in use, if the file is one of its modules or lies in one of its packages."""
    for folder in sys.meta_path:
        if isinstance(folder, CourseFolder) and file.startswith(folder.module_paths):
            return folder
    return None
