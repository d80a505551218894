"""The commands that people wait for, beside their yardsticks; then the others, small and large.

python benchmarks/commands.py
"""

import json
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import rivals
from invented_class import EXERCISES, write_class
from measuring import LEMMATA, Cost, cost_of

from lemmata.checker.grading.typed.written_out import answers_file
from lemmata.exercises.bank import from_bank
from lemmata.reports.html.class_page import class_page
from lemmata.reports.record import Results

TYPED = ["and-gate", "xor-network", "sigmoid-derivative", "lagrange-circle"]


def best(measure: Callable[[], Cost]) -> Cost:
    """The first run warms every cache."""
    return min(measure() for _ in range(6))


def timed(folder: Path, *command: object) -> Cost:
    return cost_of([command], [folder], (0, 1), XDG_CACHE_HOME=str(folder.parent / "cache"))


def beside_yardsticks(folder: Path) -> None:
    numpy = best(lambda: timed(folder, sys.executable, "-c", "import numpy"))
    for command in ("--help", "list"):
        ours = best(lambda command=command: timed(folder, LEMMATA, command))
        print(f"{command:24}{ours}  {ours.against(numpy)} of importing NumPy")
    # One student who is right and one who is not, since Hypothesis is slower on a failure.
    for label, home in zip(("right", "wrong"), _a_right_and_a_wrong_student(folder)):
        check = [LEMMATA, "check", home, "--assignment", "assignment.toml"]
        ours = best(lambda check=check: timed(folder, *check))
        for rival in (rivals.plain_pytest, rivals.pytest_with_hypothesis):
            theirs = best(lambda rival=rival, home=home: rival([home], EXERCISES, folder))
            print(f"{'check, ' + label:24}{ours}  {ours.against(theirs)} of {rival.__name__}")


def _a_right_and_a_wrong_student(folder: Path) -> Sequence[Path]:
    homes = write_class(folder, EXERCISES, 2, seed=0)
    for home, wrong in zip(homes, (False, True)):
        exercises = map(from_bank, EXERCISES)
        sources = [each.source_of(each.mistakes[0]) if wrong else each.source for each in exercises]
        text = "\n".join(sources).replace("from __future__ import annotations", "")
        (home / "work.py").write_text(f"from __future__ import annotations\n{text}")
    return homes


def as_notebooks(homes: Sequence[Path]) -> None:
    for home in homes:
        blocks = (home / "work.py").read_text().split("\n\n\n")
        picture = {"output_type": "display_data", "data": {"image/png": "A" * 100_000}}
        cells = [{"cell_type": "code", "source": code, "outputs": [picture]} for code in blocks]
        (home / "work.ipynb").write_text(json.dumps({"cells": cells, "nbformat": 4}))
        (home / "work.py").unlink()


def as_typed_answers(homes: Sequence[Path]) -> None:
    """Each student's text differs, so that no answer is judged from memory."""
    chance = random.Random(0)
    for number, home in enumerate(homes):
        sections = []
        for exercise in map(from_bank, TYPED):
            question = exercise.ask()
            answers = {part.name: part.expected for part in question.parts}
            if chance.random() < 0.4:
                answers |= chance.choice(question.mistakes).forms[0]
            text = answers_file(exercise.id, question, answers)
            spaces = " " * (number % 60), " " * (number // 60)
            sections.append(text.replace("(", f"({spaces[0]}").replace(")", f"{spaces[1]})"))
        (home / "answers.ini").write_text("\n".join(sections))
        (home / "work.py").unlink()
    (homes[0].parents[1] / "assignment.toml").write_text(f'title = "Typed"\nexercises = {TYPED}')


def as_a_zip(homes: Sequence[Path]) -> None:
    shutil.make_archive(str(homes[0].parent), "zip", homes[0].parent)


def classes(scratch: Path) -> None:
    for convert in (as_notebooks, as_a_zip, as_typed_answers):
        for students in (20, 1000):
            folder = Path(tempfile.mkdtemp(dir=scratch))
            convert(write_class(folder, EXERCISES, students, seed=students))
            source = "class.zip" if convert is as_a_zip else "class"
            cost = timed(
                folder, LEMMATA, "grade", source, "--assignment=assignment.toml", "--out=o"
            )
            print(f"{f'{students} {convert.__name__}':24}{cost.per(students)} a student")
            print(f"{'  its class page':24}{class_page_cost(folder / 'o' / 'results.json')}")


def class_page_cost(file: Path) -> Cost:
    """With its templates compiled already."""
    results = msgspec.json.decode(file.read_bytes(), type=Results)

    def render() -> Cost:
        cpu, wall = time.process_time(), time.perf_counter()
        class_page(results)
        return Cost(time.process_time() - cpu, time.perf_counter() - wall)

    return best(render)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "one")
        folder.mkdir()
        print(f"{'list, cold':24}{timed(folder, LEMMATA, 'list')}")
        beside_yardsticks(folder)
        classes(Path(name))
        for command in ("show knn", "start lab", "verify neurons", "verify", "audit knn", "audit"):
            print(f"{command:24}{timed(folder, LEMMATA, *command.split())}")


if __name__ == "__main__":
    main()
