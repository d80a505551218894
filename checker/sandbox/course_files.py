"""The modules and data that an assignment gives to every submission."""

import ast
import hashlib
import importlib.util
import posixpath
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class CourseFiles:
    """Says where the files are and what they hash to, but does not hold their contents."""

    folder: Path = Path()  # the assignment's
    names: tuple[str, ...] = ()  # each file's path from there, with forward slashes
    digest: str = ""
    sources: Mapping[str, bytes] = field(default_factory=dict, compare=False)  # of the modules

    @classmethod
    def read(cls, folder: Path, names: Iterable[str]) -> "CourseFiles":
        if not (ordered := tuple(sorted(set(names)))):
            return cls()
        sources = {name: (folder / name).read_bytes() for name in ordered if name.endswith(".py")}
        return cls(folder.resolve(), ordered, digest_of(folder, ordered), sources)

    def __bool__(self) -> bool:
        return bool(self.names)

    @cached_property
    def import_folders(self) -> list[str]:
        """Where imports look: the top, and each folder that holds modules and is no package."""
        folders = {""}
        for path in self.sources:
            folder = posixpath.dirname(path)
            while folder and f"{folder}/__init__.py" in self.sources:
                folder = posixpath.dirname(folder)
            folders.add(folder)
        return sorted(folders)

    @cached_property
    def modules(self) -> dict[str, str]:
        """Each module's path, by every dotted name that imports it."""
        found: dict[str, str] = {}
        for folder in self.import_folders:
            for path in self.sources:
                if path.startswith(prefix := posixpath.join(folder, "")):
                    name = dotted_name(path.removeprefix(prefix))
                    parts = name.split(".")
                    if (
                        all(map(str.isidentifier, parts))
                        and parts[0] not in sys.stdlib_module_names
                    ):
                        found.setdefault(name, path)
        return found

    @cached_property
    def importable(self) -> frozenset[str]:
        """The names of the modules, and of the packages that hold them."""
        return frozenset(each for name in self.modules for each in with_packages(name))

    def imported_through(self, names: Iterable[str]) -> list[str]:
        """All that the course's modules among `names` may import, directly or through others."""
        reached = dict.fromkeys(each for name in names for each in with_packages(name))
        waiting, found = list(reached), set()
        while waiting:
            for name in self._imports.get(waiting.pop(), ()):
                found.add(name)
                new = [each for each in with_packages(name) if each not in reached]
                reached |= dict.fromkeys(new)
                waiting += new
        return sorted(found)

    @cached_property
    def trees(self) -> dict[str, ast.Module]:
        """The modules that parse, by path."""
        trees = {}
        for path, source in self.sources.items():
            with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
                trees[path] = ast.parse(source)
        return trees

    @cached_property
    def _imports(self) -> dict[str, list[str]]:
        found = {}
        for name, path in self.modules.items():
            package = name if path.endswith("/__init__.py") else name.rpartition(".")[0]
            found[name] = list(_imported(self.trees[path], package)) if path in self.trees else []
        return found


NO_FILES = CourseFiles()


def digest_of(folder: Path, names: Iterable[str]) -> str:
    whole = hashlib.sha256()
    for name in names:
        with (folder / name).open("rb") as file:
            whole.update(ascii(name).encode() + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:32]


def dotted_name(path: str) -> str:
    """
    >>> dotted_name("nets/layers.py"), dotted_name("nets/__init__.py")
    ('nets.layers', 'nets')
    """
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def with_packages(name: str) -> list[str]:
    """
    >>> with_packages("a.b.c")
    ['a', 'a.b', 'a.b.c']
    """
    parts = name.split(".")
    return [".".join(parts[:end]) for end in range(1, len(parts) + 1)]


def _imported(tree: ast.Module, package: str) -> Iterator[str]:
    """Absolute names. `from a import b` gives both `a` and `a.b`, as `b` may be a module."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield base
                yield from (f"{base}.{alias.name}" for alias in node.names if alias.name != "*")
