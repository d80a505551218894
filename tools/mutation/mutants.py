"""Lists the mutants of a module, as mutmut's operators make them."""

import ast
import difflib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import libcst as cst
from libcst.metadata import MetadataWrapper, ParentNodeProvider, PositionProvider
from mutmut.mutation.file_mutation import Mutation, MutationVisitor
from mutmut.mutation.mutators import mutation_operators
from mutmut.mutation.pragma_handling import get_ignored_lines

GUARD_CALL = re.compile(r"_?(as|require)_")


@dataclass(frozen=True)
class Mutant:
    name: str  # the function and the mutated line, so that edits elsewhere leave it alone
    path: Path
    line: int
    was: str
    source: str  # of the whole module
    statement: range | None  # the lines that a law must reach; None outside a function
    guard: bool  # part of an input check or of its message


class _IncludingProperties(MutationVisitor):
    """mutmut's own runner cannot swap a decorated function, so it skips them. Ours can."""

    def _skip_node_and_children(self, node: cst.CSTNode) -> bool:
        return not isinstance(node, cst.FunctionDef) and super()._skip_node_and_children(node)


def mutants_of(path: Path, source: str) -> Iterator[Mutant]:
    tree = MetadataWrapper(cst.parse_module(source))
    visitor = _IncludingProperties(mutation_operators, get_ignored_lines(str(path), source, tree))
    tree.visit(visitor)
    parents, positions = tree.resolve(ParentNodeProvider), tree.resolve(PositionProvider)
    module = tree.module
    pieces = {node: module.code_for_node(node) for node in module.body}
    header = "".join(map(module.code_for_node, module.header))
    names: Counter[str] = Counter()

    for mutation in visitor.mutations:
        lineage = [mutation.original_node]
        while parents[lineage[-1]] is not module:
            lineage.append(parents[lineage[-1]])
        top = lineage[-1]
        assert isinstance(top, cst.SimpleStatementLine | cst.BaseCompoundStatement)
        mutated = module.code_for_node(top.deep_replace(lineage[0], mutation.mutated_node))
        if not _parses(mutated):
            continue
        was, now = _changed_lines(pieces[top], mutated)
        function = mutation.contained_by_top_level_function
        owner = function.name.value if isinstance(function, cst.FunctionDef) else None
        name = f"{owner or path.stem}: {now or f'without {was}'}"
        names[name] += 1
        span = positions[next(node for node in lineage if isinstance(node, cst.BaseStatement))]
        yield Mutant(
            name=name if names[name] == 1 else f"{name} #{names[name]}",
            path=path,
            line=positions[lineage[0]].start.line,
            was=was,
            source=header + "".join((pieces | {top: mutated}).values()),
            statement=range(span.start.line, span.end.line + 1) if owner else None,
            guard=_is_guard(mutation, lineage),
        )


def _parses(code: str) -> bool:
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return True


def _changed_lines(before: str, after: str) -> tuple[str, str]:
    diff = list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=0))[2:]
    removed, added = (" ".join(d[1:].strip() for d in diff if d[0] == sign) for sign in "-+")
    return removed, added


def _is_guard(mutation: Mutation, lineage: list[cst.CSTNode]) -> bool:
    for child, node in zip([None, *lineage], lineage):
        if isinstance(node, cst.Raise):
            return True
        if isinstance(node, cst.If) and child is node.test and _only_raises(node.body):
            return True
        if isinstance(node, cst.Call) and isinstance(node.func, cst.Name):
            if not (call := GUARD_CALL.match(node.func.value)):
                continue
            # The first argument of `as_…` is the value that goes on into the mathematics.
            if child is None:
                spared = node.args[0] in mutation.mutated_node.children
            else:
                spared = child is not node.args[0]
            if spared or call[1] == "require":
                return True
    return False


def _only_raises(block: cst.BaseSuite) -> bool:
    last = block.body[-1]
    return isinstance(last, cst.SimpleStatementLine) and isinstance(last.body[0], cst.Raise)
