"""Writes copies of a solution that go wrong only on numbers of an unusual size."""

import ast
import copy
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lemmata.checker.grading.code.trial import Trial
from lemmata.exercises.kit import Case, CodeExercise

CAP = 100
SENTINELS = ("9999", "1e6")
LARGEST_ARGUMENT, LARGEST_RESULT = "1e6", "9999"
# What a search for the least or the greatest sees, if its running best starts at a finite number.
SEEN_BY_LEAST = [f"np.minimum({{0}}, {start})" for start in SENTINELS]
SEEN_BY_GREATEST = [f"np.maximum({{0}}, {start})" for start in ("0", "-9999", "-1e6")]
SEARCHES = dict.fromkeys(["min", "argmin", "argsort"], SEEN_BY_LEAST)
SEARCHES |= dict.fromkeys(["max", "argmax"], SEEN_BY_GREATEST)


class Fault(NamedTuple):
    description: str
    source: str


def planted_faults(exercise: CodeExercise, trials: Sequence[Trial]) -> Iterator[Fault]:
    """Sentinels for infinity, caps on loops and counts, and limits on arguments and results."""
    yield from _faults_inside(exercise.source)
    if exercise.scenario:
        return  # the student's code is not what receives the inputs
    cases = [trial.case for trial in trials]
    for name in exercise.caller.passed(cases[0]):
        if is_count(name, cases):
            wrapper = _wrapped(exercise, before=f"{name} = min({name}, {CAP})")
            yield Fault(f"{name} capped at {CAP}", wrapper)
        elif is_real(name, cases):
            for words, limited in _limits(name, LARGEST_ARGUMENT):
                yield Fault(f"{name} {words}", _wrapped(exercise, before=f"{name} = {limited}"))
    if not all(trial.expected.is_numeric for trial in trials):
        return
    for index, name in enumerate(exercise.returns or ["the result"]):
        part = f"_result[{index}]" if exercise.returns else "_result"
        for words, limited in _limits(part, LARGEST_RESULT):
            after = f"{part} = {limited}"
            after = f"_result = list(_result); {after}" if exercise.returns else after
            yield Fault(f"{name} {words}", _wrapped(exercise, after=after))


def _limits(x: str, largest: str) -> Iterator[tuple[str, str]]:
    yield f"clipped from above at {largest}", f"np.minimum({x}, {largest})"
    yield f"clipped from below at -{largest}", f"np.maximum({x}, -{largest})"
    yield "kept 0.001 away from 0", f"np.sign({x}) * np.maximum(np.abs({x}), 1e-3)"
    yield "set to 0 below 0.001", f"np.where(np.abs({x}) < 1e-3, 0, {x})"


def is_count(name: str, cases: Sequence[Case]) -> bool:
    return all(type(case.get(name)) is int for case in cases)


def is_real(name: str, cases: Sequence[Case]) -> bool:
    kinds = {np.asarray(case.get(name)).dtype.kind for case in cases}
    return "f" in kinds and kinds <= {"f", "i"}


def _wrapped(exercise: CodeExercise, before: str = "pass", after: str = "pass") -> str:
    """The solution behind a function of the same heading, which runs `before` and `after` it."""
    heading = next(row for row in exercise.starter.split("\n") if row.startswith("def "))
    return (
        f"{exercise.source}\nimport numpy as np\n_right = {exercise.function}\n{heading}\n"
        f"    {before}\n    _result = _right({', '.join(exercise.caller.inputs)})\n"
        f"    {after}\n    return _result\n"
    )


def _faults_inside(source: str) -> Iterator[Fault]:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for old, new, words in _changes(node):
            # Told that the node has been copied already, deepcopy puts the replacement there.
            changed = ast.unparse(copy.deepcopy(tree, {id(old): new}))
            yield Fault(words, f"{changed}\nimport numpy as np\n")


def _changes(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST, str]]:
    """A node to replace, its replacement, and the fault in words."""

    def rewritten(old: ast.AST, *templates: str) -> Iterator[tuple[ast.AST, ast.AST, str]]:
        for template in templates:
            text = template.format(ast.unparse(old))
            yield old, ast.parse(text, mode="eval").body, f"`{text}` for `{ast.unparse(old)}`"

    match node:
        case ast.Attribute(attr="inf") | ast.Call(ast.Name("float"), [ast.Constant("inf")]):
            yield from rewritten(node, *SENTINELS)
        case ast.Call(ast.Name("float"), [ast.Constant("-inf")]):
            yield from rewritten(node, *(f"-{sentinel}" for sentinel in SENTINELS))
        case (
            ast.Call(ast.Attribute(ast.Name("np" | "numpy"), name), [searched, *_])
            | ast.Call(ast.Name(name), [searched], [])
            | ast.Call(ast.Attribute(searched, name))
        ) if name in SEARCHES and not isinstance(searched, ast.GeneratorExp | ast.Starred):
            yield from rewritten(searched, *SEARCHES[name])
        case ast.For(iter=ast.Call(ast.Name("range")) as steps):
            yield from rewritten(steps, f"{{0}}[:{CAP}]")
        case ast.While(test, body, []):
            loop = f"for _ in range({CAP}):\n    if not ({ast.unparse(test)}): break"
            capped = ast.parse(loop).body[0]
            assert isinstance(capped, ast.For)
            capped.body += body
            yield node, capped, f"`while {ast.unparse(test)}` capped at {CAP} rounds"
