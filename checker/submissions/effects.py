"""Which statements may change a value, or a library's settings, without binding a name."""

import ast
import sys

from lemmata.checker.submissions.names import BUILTINS, root
from lemmata.checker.submissions.program import FUNCTIONS, Program, Statement

PLOTTING = frozenset({"matplotlib", "pylab", "seaborn", "plotly", "mpl_toolkits", "IPython"})
# Libraries whose functions leave their arguments alone, but for those named in _IN_PLACE.
_READING = PLOTTING | {"numpy", "scipy", "math", "pandas", "sklearn", "sympy", "copy", "pprint"}
_IN_PLACE = frozenset(
    """at copyto delattr exec fill_diagonal map next place put put_along_axis putmask setattr
    shuffle""".split()  # noqa: SIM905
)
_SETTERS = frozenset(
    """filterwarnings getcontext manual_seed seed set_default_dtype set_int_max_str_digits
    set_printoptions set_seed setcontext seterr seterrcall setrecursionlimit simplefilter
    """.split()  # noqa: SIM905
)


def is_display(program: Program, statement: Statement) -> bool:
    """A test or a plot, whose purpose is never to change anything."""
    node = statement.node
    if isinstance(node, ast.Expr):
        return program.package_of(root(node.value)) in PLOTTING
    return isinstance(node, ast.Assert)


def is_mutable(program: Program, name: str) -> bool:
    """False for plain functions, and for numbers and strings that are written out."""
    return not all(_is_immutable(s) for s in program.binders.get(name, ())) or (
        name not in program.binders and name not in BUILTINS
    )


def _is_immutable(statement: Statement) -> bool:
    if isinstance(statement.node, FUNCTIONS):
        return not statement.node.decorator_list
    if statement.value is None or statement.is_definition:
        return statement.is_definition and statement.value is not None
    plain = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.Tuple, ast.operator, ast.unaryop, ast.Load)
    nodes = list(ast.walk(statement.value))
    return all(isinstance(n, plain) and getattr(n, "value", 0) is not None for n in nodes)


def changed_by(program: Program, statement: Statement) -> set[str]:
    """The names whose values it, or the functions that it defines, may change in place."""
    changes = statement.changes
    changed = changes.stored | changes.called
    for name, callee, word in changes.passed:
        builtin = callee in BUILTINS and callee not in program.binders
        if word in _IN_PLACE or not (builtin or program.package_of(callee) in _READING):
            changed.add(name)
    for alias, source in reversed(changes.aliases):
        if alias in changed:
            changed.add(source)
    return changed


def configures(program: Program, statement: Statement, packages: set[str]) -> bool:
    """Whether it sets up the interpreter, or one of `packages`: `mp.dps = 50`, `np.seterr(…)`."""
    names = statement.names
    setter = not _SETTERS.isdisjoint(names.words)
    if statement.is_import or not (setter or names.stores or "config" in names.words):
        return False
    if statement.is_definition or isinstance(statement.node, ast.For | ast.While):
        return False
    if isinstance(statement.node, ast.Expr):
        subjects = {root(statement.node.value)}
    else:
        subjects = statement.changes.stored
    for subject in subjects:
        package = program.package_of(subject)
        if package in packages and package != "sys":
            return True
        if setter and (package in sys.stdlib_module_names or subject not in program.binders):
            return True
    return False


def sets_up(statement: Statement) -> bool:
    """A function that changes how later arithmetic or recursion behaves."""
    lasting = {"getcontext", "setcontext", "seterr", "setrecursionlimit"}
    return statement.is_definition and not lasting.isdisjoint(statement.names.words)
