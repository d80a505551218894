"""Parses a script or cell so that a syntax error costs only the top-level block that holds it."""

import __future__

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType

from lemmata.checker.submissions.model import Cell, SyntaxProblem
from lemmata.checker.submissions.slicing.new_syntax import without_new_syntax
from lemmata.checker.submissions.tokens import TOKEN
from lemmata.reports.record import Excerpt

# What the compiler raises on source that is wrong, or nested past its limits.
REFUSED = (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError)
EXCERPT_LINES = 60
MAX_RESCANNED = 300_000  # characters per cell: an unclosed bracket swallows all that follows

_COMPOUND = re.compile(r"[ \t@]|(?:def|class|if|for|while|try|with|async|match)\b")
_CONTINUES = re.compile(r"[\s#]|(?:else|elif|except|finally)\b")
_DEFINITION = r"(?:async +)?def +\w|class +\w|import +\w|from +[\w.]+ +import\b"
_OUTSIDE_BRACKETS = re.compile(_DEFINITION)
_FRESH_START = re.compile(
    rf"^(?:{_DEFINITION}|@\w|(?:if|for|while|with|try)\b.*:$|\w[\w.]*+[(\[]"
    r"|\w[\w, ]*+(?::[^=\n]*+)?= |\w++=(?!=).*(?<!,)$)",  # `eta=0.1,` is an argument
    re.M,
)
_HEADER_IN_STRING = re.compile(r"""^def .*:\n[ \t]++['"]{3}\s*+\Z""", re.M)
_DEFINES = re.compile(
    r"^([ \t]*+)(?:(?:async +)?(?i:def|class) +(\w+)|(\w+) *= *lambda\b|(\w+)\([\w ,=]*+\) *:)",
    re.M,
)
_RETURNS = re.compile(r"^[ \t]*+return\b", re.M)


def compile_statements(nodes: list[ast.stmt], place: str, *, annotations: bool = False) -> CodeType:
    """Compile statements. By default annotations are not evaluated, so they cannot fail."""
    flags = 0 if annotations else __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module(nodes, []), place, "exec", flags, True, optimize=0)
    return code


def parse(cell: Cell) -> Iterator[ast.stmt | tuple[int, int, Exception]]:
    """Yield each top-level statement, or the first line, last line and error of a broken block."""
    try:
        yield from _parse(cell.text)
    except REFUSED:
        yield from _recover(cell.text)


def problem(place: str, lines: list[str], first: int, last: int, error: Exception) -> SyntaxProblem:
    """Describe the broken block that runs from line `first` to line `last`."""
    if isinstance(error, SyntaxError):
        message, line = error.msg, min(max(error.lineno or first, first), last)
    else:
        message, line = "this code is too deeply nested, or not text", first
    start = max(first, line - EXCERPT_LINES // 2)
    shown = lines[start - 1 : min(last, start + EXCERPT_LINES)]
    text = "\n".join(row[:500] for row in shown).rstrip()
    excerpt = Excerpt(place, start, text, line, message)
    block = "\n".join(lines[first - 1 : last])
    older = without_new_syntax(block)
    newer_python = older != block and _compiles(older)
    return SyntaxProblem(message, excerpt, _defines(older if newer_python else block), newer_python)


def _compiles(text: str) -> bool:
    with suppress(*REFUSED):
        return bool(compile_statements(_parse(text), ""))
    return False


def is_end_of_function(lines: list[str]) -> bool:
    """Whether a broken block reads like the end of the function above it."""
    head = lines[0].partition("#")[0].rstrip()
    if head.endswith(":") and not re.match(r" *(?:for|while|else|elif|if(?! __name__))\b", head):
        return False
    text = "\n".join(lines)
    return bool(_RETURNS.search(text)) and not _DEFINES.search(text)


def always_ends(body: list[ast.stmt]) -> bool:
    """Whether nothing written after these statements of a function could ever run."""
    ends = [body]
    for suite in ends:
        match suite[-1:]:
            case [ast.If(body=one, orelse=other)]:
                ends += (one, other)
            case [ast.With(body=one)]:
                ends.append(one)
            case [ast.Try(body=one, handlers=handlers, orelse=other)]:
                ends += (other or one, *(handler.body for handler in handlers))
            case [ast.While(test=ast.Constant(True)) as loop]:
                if any(isinstance(node, ast.Break) for node in ast.walk(loop)):
                    return False
            case [ast.Return() | ast.Raise()]:
                pass
            case _:
                return False
    return True


def _defines(text: str) -> list[str]:
    if text.startswith("if __name__"):
        return []
    found = [(len(m[1]), m[2] or m[3] or m[4]) for m in _DEFINES.finditer(text)]
    return list(dict.fromkeys(name for indent, name in found if indent <= found[0][0]))


def _parse(text: str) -> list[ast.stmt]:
    body = ast.parse(text).body
    if len(text) > 50_000 or text.count("finally") > 6:
        _refuse_costly(body)
    return body


def _refuse_costly(body: list[ast.stmt]) -> None:
    """Raise RecursionError on code that would take the compiler far too long.

    Its time is exponential in nested `finally`, and quadratic in the keywords of one call.
    """
    pending: list[tuple[ast.AST, int]] = [(node, 0) for node in body]
    while pending:
        node, depth = pending.pop()
        depth += bool(getattr(node, "finalbody", None))
        widest = max(len(getattr(node, key, ())) for key in ("keywords", "kwd_attrs"))
        if depth > 6 or widest > 2000:
            raise RecursionError
        pending += ((child, depth) for child in ast.iter_child_nodes(node))


def _recover(text: str) -> Iterator[ast.stmt | tuple[int, int, Exception]]:
    start, line, rescanned = 0, 1, 0
    while start < len(text):
        may_scan = rescanned < MAX_RESCANNED
        end = _block_end(text, start) if may_scan else _broken_block_end(text, start, len(text))
        try:
            body, end = _parse_block(text, start, end)
        except REFUSED as error:
            swallowed, end = end, _broken_block_end(text, start, end)
            rescanned += swallowed - end
            last = line + text.count("\n", start, start + len(text[start:end].rstrip()))
            yield line, last, _shifted(error, line - 1)
        else:
            yield from (ast.increment_lineno(node, line - 1) for node in body)
        line += text.count("\n", start, end)
        start = end


def _parse_block(text: str, start: int, end: int) -> tuple[list[ast.stmt], int]:
    """Return the block's statements, and where they really end."""
    block = text[start:end]
    if block.startswith(('"""', "'''")) and _HEADER_IN_STRING.search(block):
        raise SyntaxError("this string is never closed")  # a docstring's opening closed it
    try:
        return _parse(block), end
    except IndentationError as error:
        if error.msg.startswith("unindent"):  # perhaps a stray space after a finished function
            above = "".join(f"{row}\n" for row in block.split("\n")[: (error.lineno or 1) - 1])
            with suppress(*REFUSED):
                match _parse(above):
                    case [ast.FunctionDef() as function] if always_ends(function.body):
                        return [function], start + len(above)
        raise


def _shifted(error: Exception, offset: int) -> Exception:
    if isinstance(error, SyntaxError):
        error.lineno = (error.lineno or 1) + offset
        error.msg = re.sub(r"(?<=line )\d+", lambda m: str(int(m[0]) + offset), error.msg)
    return error


def _block_end(text: str, start: int) -> int:
    """Find where a block ends, assuming that its strings and brackets are closed properly."""
    compound = _COMPOUND.match(text, start) is not None
    decorating = text.startswith("@", start)
    depth = 0
    for token in TOKEN.finditer(text, start):
        first, after = text[token.start()], token.end()
        if first in "([{":
            depth += 1
        elif first in ")]}":
            depth = max(depth - 1, 0)
        elif first != "\n":
            continue
        elif depth:
            if _OUTSIDE_BRACKETS.match(text, after):
                return after
        else:
            compound = compound or text.endswith(":\n", 0, after)
            if compound and _CONTINUES.match(text, after):
                continue
            if not (compound and decorating):
                return after
            decorating = text.startswith("@", after)
    return len(text)


def _broken_block_end(text: str, start: int, end: int) -> int:
    """Find where a broken block ends. An unclosed bracket or string may have run over good code."""
    previous = start
    for match in _FRESH_START.finditer(text, start + 1, end):
        if text[previous] != "@":
            return match.start()
        previous = match.start()
    return end
