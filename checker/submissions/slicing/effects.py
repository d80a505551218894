"""Tells which statements may change a value, or a library's settings, without binding a name."""

import ast
import sys

from lemmata.checker.submissions.slicing.names import BUILTINS, root
from lemmata.checker.submissions.slicing.parsed_file import FUNCTIONS, ParsedFile, Statement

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


def is_display(file: ParsedFile, statement: Statement) -> bool:
    """Whether it is an `assert` or a plot, which is never meant to change anything."""
    node = statement.node
    if isinstance(node, ast.Expr):
        return file.package_of(root(node.value)) in PLOTTING
    return isinstance(node, ast.Assert)


def is_mutable(file: ParsedFile, name: str, depth: int = 3) -> bool:
    """Whether a name's value may change in place. Plain functions, numbers and strings cannot."""
    binders = file.binders.get(name, ())
    return len(binders) > 8 or not all(_is_fixed(file, s, name, depth) for s in binders)


def _is_fixed(file: ParsedFile, statement: Statement, name: str, depth: int) -> bool:
    if isinstance(statement.node, FUNCTIONS):
        return not statement.node.decorator_list
    pending = [statement.value]
    looked_up = 0
    for node in pending:
        match node:
            case ast.Constant() | ast.Lambda() | ast.Attribute(attr="pi" | "e" | "inf" | "eps"):
                pass
            case ast.Call(ast.Name("int" | "float" | "len" | "str" | "bool" | "input")):
                pass
            case ast.BinOp(left, _, right):
                pending += (left, right)
            case ast.UnaryOp(_, operand):
                pending.append(operand)
            case ast.Tuple(items):
                pending += items
            case ast.Name(other) if depth and looked_up < 3 and other in file.binders:
                looked_up += 1
                if other != name and is_mutable(file, other, depth - 1):
                    return False
            case _:
                return False
    return True


def names_held_by(file: ParsedFile, statement: Statement) -> set[str]:
    """Return the names whose values it may keep a reference to, as `T` in `model = Net(T)`."""
    if statement.is_definition:  # as a default, or an attribute of a class
        return statement.names.reads_now
    changes = statement.changes
    held = {source for _, source in changes.aliases}
    held.update(n for n, callee, _ in changes.passed if file.package_of(callee) not in _READING)
    if isinstance(statement.node, ast.Assign) and len(statement.node.targets) > 1:
        held |= statement.names.binds
    return held


def changed_by(file: ParsedFile, statement: Statement) -> set[str]:
    """Return the names whose values it, or the functions that it defines, may change in place."""
    changes = statement.changes
    changed = changes.stored | changes.called
    for name, callee, word in changes.passed:
        builtin = callee in BUILTINS and callee not in file.binders
        if word in _IN_PLACE or not (builtin or file.package_of(callee) in _READING):
            changed.add(name)
    for alias, source in reversed(changes.aliases):
        if alias in changed:
            changed.add(source)
    return changed


def configures(file: ParsedFile, statement: Statement, packages: set[str]) -> bool:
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
        package = file.package_of(subject)
        if package in packages and package != "sys":
            return True
        if setter and (package in sys.stdlib_module_names or subject not in file.binders):
            return True
    return False


def sets_up(statement: Statement) -> bool:
    """Whether it defines a function that changes how later arithmetic or recursion behaves."""
    lasting = {"getcontext", "setcontext", "seterr", "setrecursionlimit"}
    return statement.is_definition and not lasting.isdisjoint(statement.names.words)
