"""Invents a class of distinct submissions, and the tests that other graders would run on them."""

import ast
import random
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lemmata import values
from lemmata.checker.grading.code.suite import Suite
from lemmata.exercises.bank import from_bank
from lemmata.exercises.kit.arguments import fresh_arguments
from lemmata.exercises.kit.source import standalone

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from helpers import labelled_solutions  # noqa: E402

EXERCISES = ["perceptron-train", "mcculloch-pitts", "sigmoid"]
WRONG_SHARE = 0.4
# `torch.testing` is left out, since its first use imports much more.
_COMPARISONS = {
    "Tensor": "assert (lambda a, b: torch.allclose(a, b, atol=1e-5))",
    "Series": "pd.testing.assert_series_equal",
    "DataFrame": "pd.testing.assert_frame_equal",
}

Pool = tuple[list[str], list[str]]  # right solutions, and wrong ones


class _Personalise(ast.NodeTransformer):
    """Drops annotations, and gives the locals a student's own names."""

    def __init__(self, suffix: str) -> None:
        self._suffix, self._locals = suffix, set()

    def visit_FunctionDef(self, node):
        stored = [n for n in ast.walk(node) if isinstance(getattr(n, "ctx", None), ast.Store)]
        self._locals = {n.id for n in stored if isinstance(n, ast.Name)}
        self._locals -= {n.arg for n in ast.walk(node) if isinstance(n, ast.arg)}
        self._locals -= {name for n in ast.walk(node) for name in getattr(n, "names", ())}
        node.returns = None
        for child in node.body:
            for inner in ast.walk(child):
                if isinstance(inner, ast.Name) and inner.id in self._locals:
                    inner.id += self._suffix
        for argument in node.args.args:
            argument.annotation = None
        return node

    def visit_ImportFrom(self, node):
        return None if node.module == "__future__" else node


def _from_bank(exercise_id: str) -> Pool:
    exercise = from_bank(exercise_id)
    right = [standalone(f, exercise.function) for f in [exercise.solution, *exercise.alternatives]]
    return right, [exercise.source_of(m) for m in exercise.mistakes if not m.endless]


def _from_file(file: Path) -> Pool:
    labelled = labelled_solutions(file)
    right, wrong = ([s for label, _, s in labelled if label == k] for k in ("right", "wrong"))
    return right, wrong


def sources(pools: Sequence[Pool], students: int, seed: int) -> list[list[str]]:
    """Each student's code for each exercise. A wrong student gets one to three of them wrong."""
    chance = random.Random(seed)
    everyone = []
    for student in range(students):
        mistakes = chance.randint(1, len(pools)) if chance.random() < WRONG_SHARE else 0
        wrong = chance.sample(range(len(pools)), mistakes)
        chosen = [chance.choice(pool[index in wrong]) for index, pool in enumerate(pools)]
        personal = _Personalise(f"_{student}")
        everyone.append([ast.unparse(personal.visit(ast.parse(code))) + "\n" for code in chosen])
    return everyone


def write_class(
    folder: Path,
    exercise_ids: Sequence[str],
    students: int,
    seed: int,
    solutions: Path | None = None,
) -> list[Path]:
    """From the bank's own solutions, or from a folder with a file `ID.txt` for each exercise."""
    pools = [
        _from_file(solutions / f"{e}.txt") if solutions else _from_bank(e) for e in exercise_ids
    ]
    return write_students(folder, exercise_ids, pools, students, seed)


def write_students(
    folder: Path, exercises: Sequence[str], pools: Sequence[Pool], students: int, seed: int
) -> list[Path]:
    """Writes the assignment, and a folder for each student with one answer from each pool."""
    (folder / "assignment.toml").write_text(f'title = "Timed"\nexercises = {list(exercises)}\n')
    homes = [folder / "class" / f"s{student:04}" for student in range(students)]
    for home, blocks in zip(homes, sources(pools, students, seed)):
        home.mkdir(parents=True)
        (home / "work.py").write_text("\n\n".join(blocks))
    return homes


def fixed_assertions(exercise_id: str) -> list[str]:
    """Five fixed tests, each one line."""
    exercise = from_bank(exercise_id)
    lines = []
    for trial in Suite.drawn(exercise, "fixed").trials[10::20][:5]:
        call = exercise.caller.written(trial.case)
        got = (
            f"np.hstack([np.ravel(p) for p in {call}])" if exercise.returns else f"np.ravel({call})"
        )
        expected = np.hstack([piece.ravel() for piece in trial.pieces]).tolist()
        lines.append(f"assert np.allclose({got}, {expected})")
    return lines


def fixed_tests(suites: Sequence[Suite]) -> tuple[str, list[str]]:
    """A test file's heading, and five tests an exercise, for results that are tensors or frames."""
    heading, lines = [], []
    for suite in suites:
        exercise = suite.exercise
        if exercise.scenario:
            heading.append(standalone(exercise.scenario, exercise.scenario.__name__))
        for trial in suite.trials[10::20][:5]:
            given = [*exercise.names] if exercise.scenario else []
            given += map(values.source, fresh_arguments(trial.case))
            result = exercise.result_of(trial.case)
            compare = _COMPARISONS[type(result).__name__]
            call = f"{exercise.caller.called.__name__}({', '.join(given)})"
            lines.append(f"{compare}({call}, {values.source(result)})")
    return "\n".join(heading).replace("from __future__ import annotations", ""), lines
