"""Turns a slice into a plan: compiled steps, the data that they name and the code to show."""

import ast
import marshal
import posixpath
from copy import deepcopy

from lemmata.checker.sandbox.task import Plan, Step
from lemmata.checker.submissions.kinds import without_copy_mark
from lemmata.checker.submissions.slicing.blocks import compile_statements
from lemmata.checker.submissions.slicing.imports import Modules, imports_in
from lemmata.checker.submissions.slicing.names import Names
from lemmata.checker.submissions.slicing.parsed_file import (
    ParsedFile,
    Statement,
    split_import,
    with_suites,
)
from lemmata.checker.submissions.slicing.pure_code import is_pure
from lemmata.checker.submissions.slicing.rewritten_imports import rewrite, rewritten
from lemmata.checker.submissions.slicing.slicer import Slice, Slicer
from lemmata.reports.record import Excerpt


def make_plan(slicer: Slicer, file: ParsedFile, data: dict[str, bytes]) -> Plan:
    """Make the plan that runs a slice in the sandbox, starting from `file`."""
    keys = slicer.modules.keys
    modules: dict[str, list[Step]] = {}
    excerpts: list[Excerpt] = []
    names: list[Names] = []
    for part in reversed(slicer.slices.values()):
        kept = sorted(part.kept, key=lambda s: s.index)
        outermost = [statement for statement in kept if statement.parent is None]
        modules[keys[part.file]] = [_step(part, statement) for statement in outermost]
        excerpts += _excerpts(part.file, outermost)
        names += (statement.names for statement in kept)
    texts = [text for each in names for text in each.texts]
    named = named_files(data, texts, posixpath.dirname(file.path))
    pure = len(modules) == 1 and not named and is_pure(names, slicer.libraries)
    homes = {name: keys[home] for name, home in list(slicer.homes.items())[1:]}
    return Plan(keys[file], modules, named, sorted(slicer.libraries), excerpts, pure, homes=homes)


def _step(part: Slice, statement: Statement) -> Step:
    code = statement.code
    if statement.suites or _has_import_to_rewrite(part, statement):
        code = compile_statements(_pruned(part, statement), statement.place)
    return Step(marshal.dumps(code), statement.place)


def _has_import_to_rewrite(part: Slice, statement: Statement) -> bool:
    return any(rewritten(part.modules, part.file, node) for node in imports_in(statement))


def _pruned(part: Slice, statement: Statement) -> list[ast.stmt]:
    """Return the statement without its unneeded branches, and with flat imports."""
    node = statement.node
    if statement.suites:
        suites = [
            [new for inner in suite if inner in part.kept for new in _pruned(part, inner)]
            for suite in statement.suites
        ]
        if isinstance(node, ast.Try) and statement.parent is None and not any(suites[1:]):
            return suites[0] or [node]  # so that a missing library is seen, and not swallowed
        return [with_suites(node, suites)]
    if not _has_import_to_rewrite(part, statement):
        return [node]
    return with_flat_imports(node, part.modules, part.file)


def with_flat_imports(node: ast.stmt, modules: Modules, file: ParsedFile) -> list[ast.stmt]:
    """Return a copy of the statement that imports the student's own files by their flat names."""
    module = ast.Module([deepcopy(node)], [])
    _Rewriter(modules, file).visit(module)
    return module.body


class _Rewriter(ast.NodeTransformer):
    def __init__(self, modules: Modules, file: ParsedFile) -> None:
        self.modules = modules
        self.file = file

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> list[ast.stmt]:
        return [new for one in split_import(node) for new in rewrite(self.modules, self.file, one)]

    visit_ImportFrom = visit_Import


def _excerpts(file: ParsedFile, statements: list[Statement]) -> list[Excerpt]:
    """Return the code to show. Statements with only comments and blanks between them are joined."""
    spans: list[tuple[str, int, int]] = []
    for statement in statements:
        place, first = statement.place, statement.first_line
        if spans and spans[-1][0] == place:
            between = range(spans[-1][2], first - 1)
            if all(file.lines[place][n].lstrip()[:1] in ("", "#") for n in between):
                first = spans.pop()[1]
        spans.append((place, first, statement.node.end_lineno or first))
    return [
        Excerpt(place, first, "\n".join(file.lines[place][first - 1 : last]))
        for place, first, last in spans
    ]


def named_files(data: dict[str, bytes], texts: list[str], folder: str) -> dict[str, bytes]:
    """Return the files that the code's strings name, under the paths where it will look.

    A string may give a file's name, stem, extension or folder.
    """
    if not data:
        return {}
    spelt = {posixpath.normpath(text.replace("\\", "/")) for text in texts if 0 < len(text) < 300}
    by_name = {posixpath.basename(path).casefold(): path for path in sorted(spelt)}
    named: dict[str, bytes] = {}
    for path in sorted(data, key=lambda path: path.startswith(f"{folder}/")):  # the nearest wins
        parent, name = posixpath.split(path.casefold())
        stem, extension = posixpath.splitext(name)
        local = path.removeprefix(f"{folder}/")
        if not by_name.keys().isdisjoint({name, stem, extension, posixpath.basename(parent)}):
            named[local] = data[path]
        asked = by_name.get(name) or by_name.get(without_copy_mark(stem) + extension, "/")
        if not asked.startswith(("/", "..")) and ":" not in asked:
            exact = posixpath.join(folder, asked)
            named[asked] = data.get(exact, data[path])
    return named
