"""Parses a script or notebook into statements, indexed by the names that they bind and read."""

import ast
import copy
from collections import defaultdict
from functools import cached_property

from lemmata.checker.submissions.model import Cell, SyntaxProblem
from lemmata.checker.submissions.slicing import blocks
from lemmata.checker.submissions.slicing.names import Changes, Names

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
BRANCHING = (ast.If, ast.Try, ast.With)
MAX_STARS = 50  # each `import *` is checked for every name that is needed
MAX_DEPTH = 12  # deeper branches are kept or dropped whole


class Statement:
    """A simple statement, loop or definition, or the bare header of an `if`, `try` or `with`."""

    def __init__(self, node: ast.stmt, place: str, parent: "Statement | None", main: bool) -> None:
        self.node = node
        self.place = place
        self.parent = parent
        self.main = main  # under `if __name__ == "__main__":`
        self.index = 0
        self.suites: list[list[Statement]] = []  # of a header, in the order of `with_suites`
        self.code = blocks.compile_statements([node], place)
        self.names = Names(self.code)
        self.value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None
        self.is_import = isinstance(node, IMPORTS)
        self.is_definition = isinstance(node, DEFINITIONS) or isinstance(self.value, ast.Lambda)

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.node)

    @cached_property
    def imported(self) -> str:
        """The dotted name that an import statement asks for, without leading dots."""
        if isinstance(self.node, ast.Import):
            return self.node.names[0].name
        return (self.node.module or "") if isinstance(self.node, ast.ImportFrom) else ""

    @property
    def first_line(self) -> int:
        return first_line(self.node)


class ParsedFile:
    """The statements of one script or notebook. Imports are split into one statement a name."""

    def __init__(self, path: str, cells: list[Cell]) -> None:
        self.path = path
        self.statements: list[Statement] = []
        self.top_level: list[tuple[ast.stmt, str]] = []  # as written, each with its place
        self.problems: list[tuple[int, SyntaxProblem]] = []  # after how many statements
        self.lines = {cell.place: cell.text.split("\n") for cell in cells}
        for cell in cells:
            self._add_cell(cell)
        self.binders: dict[str, list[Statement]] = {}  # the statements that bind each name
        self.readers: dict[str, list[Statement]] = defaultdict(list)
        self.imports: dict[str, list[Statement]] = {}  # the binders that are imports
        self.stubs: set[str] = set()  # names that only an untouched starter binds
        self.stars: list[Statement] = []  # `import *` and `exec`, which may bind any name
        self.callables: set[str] = set()
        self._index()

    def _add_cell(self, cell: Cell) -> None:
        lines = self.lines[cell.place]
        for item in blocks.parse(cell):
            if isinstance(item, tuple):
                self._add_problem(cell.place, *item)
                continue
            count = len(self.statements)
            try:
                self._add(item, cell.place, None, False, 0)
                self.top_level.append((item, cell.place))
            except blocks.REFUSED as error:
                del self.statements[count:]
                self._add_problem(cell.place, item.lineno, item.end_lineno or len(lines), error)

    def _add_problem(self, place: str, first: int, last: int, error: Exception) -> None:
        lines = self.lines[place]
        if blocks.is_end_of_function(lines[first - 1 : last]) and (above := self._cut_short(place)):
            first = above.first_line
            del self.statements[above.index :]
        found = blocks.problem(place, lines, first, last, error)
        self.problems.append((len(self.statements), found))

    def _cut_short(self, place: str) -> Statement | None:
        """Return the function just above, if its last lines may have lost their indentation."""
        used: set[str] = set()
        start = next((at for at, problem in reversed(self.problems[-20:]) if problem.defines), 0)
        for above in reversed(self.statements[max(start, len(self.statements) - 20) :]):
            if above.place != place or above.is_import or above.main:
                break
            if isinstance(above.node, FUNCTIONS) and not above.parent:
                whole = blocks.always_ends(above.node.body) or above.node.name in used
                return None if whole else above
            if above.is_definition:
                break
            used |= above.names.reads_now
        return None

    def _add(
        self, node: ast.stmt, place: str, parent: Statement | None, main: bool, depth: int
    ) -> list[Statement]:
        def add_all(nodes: list[ast.stmt], under: Statement | None, main: bool) -> list[Statement]:
            return [s for n in nodes for s in self._add(n, place, under, main, depth + 1)]

        if isinstance(node, ast.If) and _is_main_test(node.test):
            return add_all(node.body, parent, True) + add_all(node.orelse, parent, main)
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            return []  # `annotations` is always on, and no other flag has an effect
        if isinstance(node, IMPORTS) and len(node.names) > 1:
            return add_all([*split_import(node)], parent, main)
        suites = _suites(node) if isinstance(node, BRANCHING) and depth < MAX_DEPTH else []
        bare = with_suites(node, [[] for _ in suites]) if suites else node
        statement = Statement(bare, place, parent, main)
        statement.index = len(self.statements)
        self.statements.append(statement)
        statement.suites = [add_all(suite, statement, main) for suite in suites]
        return [statement]

    def _index(self) -> None:
        for statement in self.statements:
            node, names = statement.node, statement.names
            if isinstance(node, DEFINITIONS) and is_stub(node):
                self.stubs.add(node.name)
            if statement.is_definition:
                self.callables |= names.binds
            if (isinstance(node, ast.ImportFrom) and node.names[0].name == "*") or (
                isinstance(node, ast.Expr | ast.For) and names.reads_now & {"exec", "globals"}
            ):
                self.stars.append(statement)
            for name in names.binds - {"__annotations__", "__doc__"}:
                self.binders.setdefault(name, []).append(statement)
                if statement.is_import:
                    self.imports.setdefault(name, []).append(statement)
            for name in names.reads_now | names.reads_later | names.rebinds | names.reused:
                self.readers[name].append(statement)
        self.stars = self.stars[:MAX_STARS]
        for name in list(self.stubs):
            real = [s for s in self.binders[name] if not is_stub(s.node)]
            if any(may_define(s, name) for s in real):
                self.binders[name] = real
                self.stubs.remove(name)
        for name, binders in self.binders.items():
            if any(s.main for s in binders) and not all(s.main for s in binders):
                self.binders[name] = [s for s in binders if not s.main or is_dotted_import(s)]

    def may_be_slow(self, statement: Statement) -> bool:
        """Whether it may train or wait: a loop, a prompt, or a call of the student's own code."""
        if isinstance(statement.node, ast.For | ast.While):
            return True
        read = statement.names.reads_now
        return "input" in read or (statement.names.calls and not self.callables.isdisjoint(read))

    def package_of(self, name: str) -> str:
        """Return the package that a name was imported from (`numpy` for `np`), or ""."""
        binders = self.binders.get(name)
        if binders and binders[0].is_import and binders[-1].is_import:
            return binders[-1].imported.partition(".")[0]
        return ""


def first_line(node: ast.stmt) -> int:
    """Return the line on which a statement starts, counting its decorators."""
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def may_define(statement: Statement, name: str) -> bool:
    """Whether it may bind `name` to a function, other than by wrapping or calling the old one."""
    if statement.is_definition or statement.is_import:
        return True
    if statement.value is None:  # perhaps a loop or a `match` with the definition inside
        return any(isinstance(n, FUNCTIONS) and n.name == name for n in ast.walk(statement.node))
    makers = (ast.Call, ast.Name, ast.Attribute, ast.Subscript, ast.IfExp, ast.BoolOp, ast.Tuple)
    return isinstance(statement.value, makers) and name not in statement.names.reads_now


def wraps(statement: Statement, name: str) -> bool:
    """Whether it wraps the function: `f = np.vectorize(f)` does, but `f = f(0)` does not."""
    if not isinstance(statement.value, ast.Call):
        return False
    nodes = list(ast.walk(statement.value))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    return any(isinstance(n, ast.Name) and n.id == name and n not in called for n in nodes)


def makes_function(statement: Statement, name: str) -> bool:
    return may_define(statement, name) or wraps(statement, name)


def split_import(node: ast.Import | ast.ImportFrom) -> list[ast.Import | ast.ImportFrom]:
    """Split `import a, b` into one statement for each name."""
    singles = [copy.copy(node) for _ in node.names]
    for single, alias in zip(singles, node.names):
        single.names = [alias]
    return singles


def is_dotted_import(statement: Statement) -> bool:
    """Whether it is like `import a.b`, which adds to `a` and does not replace it."""
    node = statement.node
    return isinstance(node, ast.Import) and "." in statement.imported and not node.names[0].asname


def _suites(node: ast.If | ast.Try | ast.With) -> list[list[ast.stmt]]:
    if isinstance(node, ast.Try):
        return [node.body, node.orelse, node.finalbody, *(h.body for h in node.handlers)]
    return [node.body, node.orelse] if isinstance(node, ast.If) else [node.body]


def with_suites(header: ast.stmt, suites: list[list[ast.stmt]]) -> ast.stmt:
    """Return a copy of an `if`, `try` or `with` whose branches hold these statements."""
    assert isinstance(header, BRANCHING)
    node = copy.copy(header)
    nothing: list[ast.stmt] = [ast.copy_location(ast.Pass(), header)]
    node.body = suites[0] or nothing
    if not isinstance(node, ast.With):
        node.orelse = suites[1]
    if isinstance(node, ast.Try):
        node.finalbody = suites[2] or ([] if node.handlers else nothing)
        node.handlers = [copy.copy(handler) for handler in node.handlers]
        for handler, suite in zip(node.handlers, suites[3:]):
            handler.body = suite or nothing
    return node


def _is_main_test(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(map(_is_main_test, test.values))
    if not isinstance(test, ast.Compare) or isinstance(test.ops[0], ast.NotEq | ast.NotIn):
        return False
    return any(getattr(side, "id", "") == "__name__" for side in (test.left, *test.comparators))


def is_stub(node: ast.stmt) -> bool:
    """Whether a function, or every method of a class, is still unwritten like the starter's."""
    if isinstance(node, ast.ClassDef):
        raises = any(isinstance(each, ast.Raise) for each in ast.walk(node))
        members = (each for each in node.body if not isinstance(each, ast.AnnAssign))
        return raises and all(is_stub(each) or _does_nothing(each) for each in members)
    return isinstance(node, FUNCTIONS) and all(map(_does_nothing, node.body))


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.Constant(value)):
            return value is None or value is ...
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False
