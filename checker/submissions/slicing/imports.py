"""Resolves the imports between a student's own files.

Every file gets one flat module name that no library has, and imports of it are rewritten to that
name. The sandbox then needs no special handling for folders, relative imports or a file called
`random.py`.
The course's modules are libraries to this code, and an import of a student's copy of one is
rewritten to reach the course's own.
"""

import ast
import posixpath
import re
import sys
from functools import cached_property, lru_cache
from importlib.machinery import PathFinder

from lemmata.checker.sandbox.course_files import NO_FILES, CourseFiles, dotted_name, with_packages
from lemmata.checker.submissions import kinds
from lemmata.checker.submissions.slicing.course_copies import as_copy
from lemmata.checker.submissions.slicing.parsed_file import (
    IMPORTS,
    ParsedFile,
    Statement,
    split_import,
)

Import = ast.Import | ast.ImportFrom


@lru_cache(maxsize=4096)
def is_library(name: str) -> bool:
    """Whether a top-level module of this name is in the standard library or installed."""
    if name in sys.stdlib_module_names or name in {"lemmata", "__main__"}:
        return True
    installed = [entry for entry in sys.path if entry.endswith("-packages")]
    return PathFinder.find_spec(name, installed) is not None


class Modules:
    """The student's files, and the folders that hold them, by path without the extension.

    With `prefer_own`, imports reach the student's copies of the course's modules, as at home.
    """

    def __init__(
        self,
        parsed_files: list[ParsedFile],
        course: CourseFiles = NO_FILES,
        prefer_own: bool = False,
    ) -> None:
        self.course, self.prefer_own = course, prefer_own
        self.by_path: dict[str, ParsedFile] = {}
        for file in sorted(parsed_files, key=lambda p: p.path.endswith(".py")):  # scripts win
            self.by_path[_stem(file.path)] = file
        for path, file in sorted(self.by_path.items(), reverse=True):
            self.by_path.setdefault(kinds.without_copy_mark(path), file)
        for path in list(self.by_path):
            while path := posixpath.dirname(path):
                self.by_path.setdefault(path, ParsedFile(f"{path}/__init__.py", []))
        self.keys: dict[ParsedFile, str] = {}
        taken: set[str] = set()
        for file in dict.fromkeys([*parsed_files, *self.by_path.values()]):
            key = re.sub(r"\W", "_", posixpath.basename(_stem(file.path)), flags=re.ASCII)
            if (
                not key.isidentifier()
                or key in taken
                or is_library(key)
                or key in course.importable
            ):
                key = f"_{key}_{len(taken)}"
            taken.add(key)
            self.keys[file] = key
        copies = (as_copy(file, course) for file in self.keys if course)
        self.copies = {copy.file: copy for copy in copies if copy}
        self._sources: dict[ast.stmt, ParsedFile | None] = {}

    def child(self, package: ParsedFile, name: str) -> ParsedFile | None:
        """Return the submodule `name` of a package, if the student has one."""
        if not package.path.endswith("__init__.py"):
            return None
        return self.by_path.get(posixpath.join(_stem(package.path), name))

    def source(self, importer: ParsedFile, node: ast.stmt) -> ParsedFile | None:
        """Return the student's module that a one-name import reads from, or None for a library."""
        if len(self.keys) == 1 or not isinstance(node, ast.Import | ast.ImportFrom):
            return None
        if node not in self._sources:
            is_own = not self.in_course(importer, node)
            self._sources[node] = self._resolve(importer, node) if is_own else None
        return self._sources[node]

    def target(self, importer: ParsedFile, node: ast.stmt) -> tuple[ParsedFile, str] | None:
        """Return what an import binds: a module and a name in it, or a module itself and ""."""
        source = self.source(importer, node)
        if source is None:
            return None
        if isinstance(node, ast.ImportFrom):
            name = node.names[0].name
            child = self.child(source, name)
            if child and (source is importer or name not in source.binders):
                return child, ""
            is_module = not node.module and not source.path.endswith("__init__.py")
            return source, "" if is_module else name
        assert isinstance(node, ast.Import)
        return (source if node.names[0].asname else self.module_chain(source, node)[0]), ""

    def module_chain(self, source: ParsedFile, node: ast.Import) -> list[ParsedFile]:
        """List the modules `a`, `a.b` and `a.b.c` of `import a.b.c`."""
        line = [source]
        for _ in range(node.names[0].name.count(".")):
            line.insert(0, self.by_path[posixpath.dirname(_stem(line[0].path))])
        return line

    def in_course(self, importer: ParsedFile, node: Import) -> tuple[str, str] | None:
        """Like `target`, for an import from the course's files: a module's name, and one in it."""
        if not self.course:
            return None
        own, alias = self._resolve(importer, node), node.names[0]
        name = alias.name if isinstance(node, ast.ImportFrom) else ""
        child = self.child(own, name) if own and name else None
        found = child or own
        is_module = bool(child) or not getattr(node, "module", "")
        is_folder = found is not None and found.path.endswith("__init__.py")
        if found and self.prefer_own and (found.statements or not is_folder):
            return None
        for module in _absolute_names(importer, node):
            if name and self._is_courses(f"{module}.{name}".lstrip("."), child):
                return (module, name) if module else (name, "")
            if not child and self._is_courses(module, own):
                return module, name
        is_dotted = isinstance(node, ast.Import) and "." in alias.name and not alias.asname
        if found and found in self.copies and not is_dotted:
            is_named = name and (not is_module or (is_folder and not child))
            return self.copies[found].module, name if is_named else ""
        return None

    def _is_courses(self, module: str, own: ParsedFile | None) -> bool:
        """Whether a name means the course's module. A student's other file may take a short one."""
        path = self.course.modules.get(module)
        return bool(path) and (dotted_name(path or "") == module or not own or own in self.copies)

    @cached_property
    def used_by_course(self) -> dict[str, ParsedFile]:
        """The student's modules that the course's import, by the names that those use."""
        imported, found = self.course.imported_through(self.course.modules), {}
        for name in sorted({each for dotted in imported for each in with_packages(dotted)}):
            if name in self.course.importable or is_library(name.partition(".")[0]):
                continue
            wanted = name.replace(".", "/")
            paths = [path for path in self.by_path if f"/{path}".endswith(f"/{wanted}")]
            paths = paths or [path for path in self.by_path if path == posixpath.basename(wanted)]
            if paths:
                found[name] = self.by_path[min(paths, key=lambda path: (path.count("/"), path))]
        return found

    @property
    def aliases(self) -> dict[str, str]:
        return {name: self.keys[file] for name, file in self.used_by_course.items()}

    def exports(self, module: ParsedFile, name: str) -> bool:
        """Whether `from module import *` surely binds the name."""
        seen = [module]
        for current in seen:
            if name in current.binders:
                return True
            sources = (self.source(current, star.node) for star in current.stars)
            seen += [source for source in sources if source and source not in seen]
        return False

    def _resolve(
        self, importer: ParsedFile, node: ast.Import | ast.ImportFrom
    ) -> ParsedFile | None:
        alias = node.names[0]
        dotted = alias.name if isinstance(node, ast.Import) else node.module or ""
        level, folder = getattr(node, "level", 0), posixpath.dirname(importer.path)
        wanted = dotted.replace(".", "/")
        if level:
            path = posixpath.normpath(posixpath.join(folder, *[".."] * (level - 1), wanted))
            if found := self.by_path.get(path):
                return found
            wanted = wanted or alias.name
        # Python looks beside the file; a changed `sys.path` or a flattened upload looks further.
        paths = [path for path in self.by_path if f"/{path}".endswith(f"/{wanted}")]
        library = not level and is_library(dotted.partition(".")[0])
        if not paths and not library and (isinstance(node, ast.ImportFrom) or alias.asname):
            paths = [path for path in self.by_path if path == posixpath.basename(wanted)]
        paths.sort(key=lambda path: (path != posixpath.join(folder, wanted), path.count("/"), path))
        for path in paths:
            found = self.by_path[path]
            if found is not importer and (not library or self._shadows(found, importer, node)):
                return found
        return None

    def _shadows(
        self, own: ParsedFile, importer: ParsedFile, node: ast.Import | ast.ImportFrom
    ) -> bool:
        """Whether a student's file named like a library defines something that is asked of it."""
        alias = node.names[0]
        if isinstance(node, ast.ImportFrom) and alias.name != "*":
            asked = {alias.name}
        elif alias.name == "*":
            asked = importer.readers.keys() - importer.binders.keys()
        else:
            pattern = re.compile(rf"\b{re.escape(alias.asname or alias.name)}\.(\w+)")
            rows = (row for lines in importer.lines.values() for row in lines)
            asked = {name for row in rows for name in pattern.findall(row)}
        return any(
            self.child(own, name) or (name in own.binders and not own.package_of(name))
            for name in asked
        )


def imports_in(statement: Statement) -> list[ast.Import | ast.ImportFrom]:
    """List the imports in a statement, inside functions too, with one name in each."""
    if not statement.names.imports:
        return []
    if isinstance(statement.node, IMPORTS):
        return [statement.node]
    found = (node for node in ast.walk(statement.node) if isinstance(node, IMPORTS))
    return [single for node in found for single in split_import(node)]


def _absolute_names(importer: ParsedFile, node: Import) -> list[str]:
    """The names that an import's module may have, as any folder above may be the top one."""
    if isinstance(node, ast.Import):
        return [node.names[0].name]
    if not node.level:
        return [node.module or ""]
    folders = importer.path.split("/")[: -node.level]
    own = [node.module] if node.module else []
    return [".".join([*folders[start:], *own]) for start in range(len(folders) + 1)]


def _stem(path: str) -> str:
    return kinds.stem_of(path).removesuffix("/__init__")
