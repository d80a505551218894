"""Recognises a student's copies of the course's modules, and what they changed in them."""

import ast
import posixpath
from typing import NamedTuple

from lemmata.checker.sandbox.course_files import CourseFiles
from lemmata.checker.submissions.kinds import original_name
from lemmata.checker.submissions.slicing.parsed_file import DEFINITIONS, ParsedFile


class CourseModuleCopy(NamedTuple):
    file: ParsedFile
    module: str  # the full name that imports the course's own
    given: list[ast.stmt]  # the statements of the course's own

    def is_as_given(self, node: ast.stmt) -> bool:
        return ast.dump(node) in map(ast.dump, self.given)

    @property
    def is_changed(self) -> bool:
        given = set(map(ast.dump, self.given))
        return any(ast.dump(node) not in given for node, _ in self.file.top_level)

    @property
    def fills_a_gap(self) -> bool:
        """Whether it changes a definition that the course left for students to finish."""
        own = {ast.dump(node) for node, _ in self.file.top_level}
        unfinished = (node for node in self.given if _is_unfinished(node))
        return any(ast.dump(node) not in own for node in unfinished)


def as_copy(file: ParsedFile, course: CourseFiles) -> CourseModuleCopy | None:
    """A copy has a course module's path, or its file name and one of its definitions."""
    folder, name = posixpath.split(file.path)
    own = posixpath.join(folder, name := original_name(name))
    by_length = sorted(course.modules.items(), key=lambda pair: -len(pair[0]))
    for module, path in by_length:
        if posixpath.basename(path) == name:
            given = course.trees[path].body if path in course.trees else []
            defined = {node.name for node in given if isinstance(node, DEFINITIONS)}
            is_in_place = own == path or ("/" in path and own.endswith(f"/{path}"))
            is_alike = not defined or not defined.isdisjoint(file.binders)
            if is_in_place or (is_alike and name != "__init__.py"):
                return CourseModuleCopy(file, module, given)
    return None


def _is_unfinished(node: ast.stmt) -> bool:
    return isinstance(node, DEFINITIONS) and any(map(_is_placeholder, ast.walk(node)))


def _is_placeholder(node: ast.AST) -> bool:
    match node:
        case ast.Pass() | ast.Name("NotImplementedError"):
            return True
        case ast.Expr(ast.Constant(value)) | ast.Return(ast.Constant(value)):
            return value is None or value is ...
        case ast.Assign(value=ast.Constant(value)):
            return value is None or value is ...
        case ast.FunctionDef(body=[ast.Expr(ast.Constant())]):
            return True
    return False
