"""Rewrites an import to name a student's module by its flat name, or the course's by its own."""

import ast
import posixpath

from lemmata.checker.sandbox.course_files import with_packages
from lemmata.checker.submissions.slicing.imports import Import, Modules, is_library
from lemmata.checker.submissions.slicing.parsed_file import ParsedFile


def rewrite(modules: Modules, importer: ParsedFile, node: Import) -> list[ast.stmt]:
    """The same import, by flat names and the course's own."""
    if not (text := rewritten(modules, importer, node)):
        return [node]
    statements = ast.parse(text).body
    for inner in (inner for statement in statements for inner in ast.walk(statement)):
        ast.copy_location(inner, node)
    return statements


def rewritten(modules: Modules, importer: ParsedFile, node: Import) -> str:
    """The text that takes an import's place, or "" if it can stay as it is."""
    alias, target = node.names[0], modules.target(importer, node)
    is_plain = isinstance(node, ast.Import) and not alias.asname
    if found := modules.in_course(importer, node):
        return "" if is_plain and found[0] == alias.name else _import_text(*found, alias)
    if missing := _missing(modules, importer, node):
        # The import stays after it, out of reach, to show which names it would have bound.
        error = f"ModuleNotFoundError({f'No module named {missing!r}'!r}, name={missing!r})"
        return f"if __name__: raise {error}\n{ast.unparse(node)}"
    if not (target and (source := modules.source(importer, node))):
        return ""
    if not (is_plain and isinstance(node, ast.Import)):
        return _import_text(modules.keys[target[0]], target[1], alias)
    steps = []
    for name, module in zip(with_packages(alias.name), modules.module_chain(source, node)):
        if name in modules.course.importable and not (modules.prefer_own and module is source):
            steps.append(f"import {name}")  # a package that the student shares with the course
        elif module in modules.copies and module is source and not modules.prefer_own:
            steps.append(f"{name} = __import__({modules.copies[module].module!r}, fromlist='_')")
        else:
            steps.append(f"{name} = __import__({modules.keys[module]!r})")
    return "; ".join(steps)


def _missing(modules: Modules, importer: ParsedFile, node: Import) -> str:
    """A module that the student's package lacks. Python would blame the package, or a dot."""
    alias, source = node.names[0], modules.source(importer, node)
    dotted = alias.name if isinstance(node, ast.Import) else node.module or ""
    if source:
        is_folder = source.path.endswith("__init__.py") and not source.statements
        asks = isinstance(node, ast.ImportFrom) and alias.name != "*"
        lacks = is_folder and asks and not source.problems and not modules.child(source, alias.name)
        return f"{dotted}.{alias.name}".lstrip(".") if lacks else ""
    if getattr(node, "level", 0):
        return dotted or alias.name
    package, dot, _ = dotted.partition(".")
    is_own = dot and any(posixpath.basename(path) == package for path in modules.by_path)
    is_elsewhere = not is_own or is_library(package) or package in modules.course.importable
    return "" if is_elsewhere else dotted


def _import_text(module: str, name: str, alias: ast.alias) -> str:
    """Imports a name from a module, or the module itself, under the name that `alias` binds."""
    if name:
        return f"from {module} import {name}" + (f" as {alias.asname}" if alias.asname else "")
    return f"import {module} as {alias.asname or alias.name.partition('.')[0]}"
