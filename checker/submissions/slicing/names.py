"""Works out which global names a statement reads, binds and may change."""

import ast
import builtins
import dis
from collections.abc import Iterator
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR, CO_OPTIMIZED
from types import CodeType

BUILTINS = frozenset(vars(builtins))

_SUSPENDS = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR
_COPYING = frozenset({"astype", "copy", "dot", "flatten", "mean", "sum", "tolist"})
_READING_METHODS = frozenset(
    """all any argmax argmin argsort astype copy count describe dot flatten format get head index
    items join keys lower max mean min ravel reshape round split std strip sum tolist transpose
    upper values var""".split()  # noqa: SIM905
)


class Names:
    """The global names that a compiled statement uses, and the kinds of thing that it does.

    They are read from its instructions with `dis`, so that the scoping is the compiler's own.
    """

    def __init__(self, code: CodeType) -> None:
        self.binds: set[str] = set()
        self.reads_now: set[str] = set()  # read as the statement runs
        self.reused: set[str] = set()  # read only after the statement's own assignment
        self.reads_later: set[str] = set()  # read by the functions that it makes
        self.rebinds: set[str] = set()  # declared `global` and assigned by those functions
        self.words: set[str] = set()  # every global and attribute name
        self.attributes: set[str] = set()  # those that it reads, or imports from a module
        self.texts: list[str] = []  # string constants
        self.calls = False
        self.imports = False
        self.stores = False  # to an item or attribute, now or later
        self.impure = False  # sets an attribute, makes or matches a class, or can be suspended
        pending = [(code, False)]
        while pending:
            inner, deferred = pending.pop()
            self._scan(inner, deferred, self.binds if inner is code else set())
            constants = list(inner.co_consts)
            for constant in constants:
                if isinstance(constant, str):
                    self.texts.append(constant)
                elif isinstance(constant, tuple | frozenset):
                    constants += constant
                elif isinstance(constant, CodeType):
                    pending.append((constant, deferred or _is_function(constant)))

    def _scan(self, code: CodeType, deferred: bool, assigned: set[str]) -> None:
        self.words.update(code.co_names)
        self.impure |= bool(code.co_flags & _SUSPENDS) and code.co_name != "<genexpr>"
        for instruction in dis.get_instructions(code):
            name = instruction.argval
            match instruction.opname:
                case "LOAD_GLOBAL" | "LOAD_NAME" | "LOAD_FROM_DICT_OR_GLOBALS":
                    if deferred:
                        self.reads_later.add(name)
                    else:
                        (self.reused if name in assigned else self.reads_now).add(name)
                case "LOAD_ATTR" | "LOAD_METHOD" | "LOAD_SUPER_ATTR" | "IMPORT_FROM":
                    self.attributes.add(name)
                case "STORE_NAME":
                    assigned.add(name)
                case "STORE_GLOBAL":
                    (self.rebinds if deferred else self.binds).add(name)
                case "IMPORT_NAME":
                    self.imports = True
                case "STORE_SUBSCR" | "STORE_SLICE" | "DELETE_SUBSCR":
                    self.stores = True
                case "STORE_ATTR" | "DELETE_ATTR":
                    self.stores = self.impure = True
                case "LOAD_BUILD_CLASS" | "MATCH_CLASS":
                    self.impure = True
                case "CALL" | "CALL_KW" | "CALL_FUNCTION_EX" if not deferred:
                    self.calls = True


def _is_function(code: CodeType) -> bool:
    """Whether the code waits to be called. Class bodies and comprehensions run at once."""
    return bool(code.co_flags & CO_OPTIMIZED) and not code.co_name.endswith(("comp>", "genexpr>"))


class Changes:
    """The names whose values a piece of code may change in place."""

    def __init__(self, tree: ast.AST) -> None:
        self.stored: set[str] = set()  # `x[0] = …`, `x.a = …`, `x += …`
        self.called: set[str] = set()  # `x.append(…)`
        self.passed: list[tuple[str, str, str]] = []  # the name; the callee's root and last word
        self.aliases: list[tuple[str, str]] = []  # `row = x[0]`, `for row in x`
        for node in ast.walk(tree):
            if isinstance(node, (ast.Attribute, ast.Subscript)):
                if not isinstance(node.ctx, ast.Load):
                    self.stored.add(root(node))
            elif isinstance(node, ast.AugAssign):
                self.stored.add(root(node.target))
            elif isinstance(node, ast.Call):
                self._call(node)
            elif isinstance(node, ast.Assign):
                self._alias(ast.Tuple(node.targets[:8]), node.value)
            elif isinstance(node, ast.For):
                sources = node.iter.args if isinstance(node.iter, ast.Call) else []
                self._alias(node.target, ast.Tuple([node.iter, *sources]))
            elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                self.called.update(root(d) for d in node.decorator_list)

    def _call(self, node: ast.Call) -> None:
        word = getattr(node.func, "attr", "") or getattr(node.func, "id", "")
        callee = root(node.func)
        if word in _READING_METHODS and isinstance(node.func, ast.Attribute):
            return
        if isinstance(node.func, ast.Attribute):
            self.called.update(_shared_names(node.func.value))
        for value in (*node.args, *(keyword.value for keyword in node.keywords)):
            self.passed += ((name, callee, word) for name in _shared_names(value))
        self.stored.update(root(k.value) for k in node.keywords if k.arg == "out")

    def _alias(self, target: ast.expr, value: ast.expr) -> None:
        sources = list(_shared_names(value))[:8]
        self.aliases += ((alias, source) for alias in _shared_names(target) for source in sources)


def root(node: ast.AST) -> str:
    """Return the name that a chain starts with (`a` for `a.b[0].c()`), or "" if there is none."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Starred, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _shared_names(node: ast.expr) -> Iterator[str]:
    """Yield the names whose values, or parts of them, an expression passes on uncopied."""
    items = [node]
    for item in items:
        if isinstance(item, (ast.Tuple, ast.List)):
            items += item.elts
        elif isinstance(item, ast.Dict):
            items += item.values
        elif isinstance(item, (ast.Attribute, ast.Subscript, ast.Starred)):
            items.append(item.value)
        elif isinstance(item, ast.Call) and getattr(item.func, "attr", "copy") not in _COPYING:
            items.append(item.func)
        elif isinstance(item, ast.Name):
            yield item.id


def attribute_chains(tree: ast.AST, name: str) -> Iterator[list[str]]:
    """Yield `["b", "c"]` for each `name.b.c`, and `[]` for each bare `name`."""
    pending: list[tuple[ast.AST, list[str]]] = [(tree, [])]
    while pending:
        node, chain = pending.pop()
        if isinstance(node, ast.Attribute):
            pending.append((node.value, [node.attr, *chain[:8]]))
        elif isinstance(node, ast.Name) and node.id == name:
            yield chain
        else:
            pending += ((child, []) for child in ast.iter_child_nodes(node))
