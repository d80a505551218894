"""Data that every case holds is stored, sent and kept in memory once, and is never shown."""

import json
import pickle
import tracemalloc

import msgspec
import numpy as np
import pandas as pd
import pytest
from helpers import lemmata, results_by_student, write_files

from lemmata import values
from lemmata.checker.assignment import assignment_file
from lemmata.checker.audit.code import graded
from lemmata.checker.grading.code.case_store import CaseStore
from lemmata.checker.grading.code.code_grader import CodeGrader
from lemmata.checker.grading.code.suite import Suite
from lemmata.checker.grading.description import GraderDescription
from lemmata.checker.grading.grader import Grader
from lemmata.checker.student import publishing
from lemmata.checker.student.handout import PublicCode
from lemmata.checker.student.private_code import PrivateCodeExercise
from lemmata.exercises.kit import arguments

ONE_COPY = 1_400_000  # bytes: a megabyte of numbers, as text
EXERCISES = """
import numpy as np
import pandas as pd
from lemmata.exercises import kit

DATA = np.random.default_rng(0).normal(size=(12_500, 10))

def row_sum(X, i):
    return X[i].sum()

def cell(table):
    return table["frame"]["b"].iloc[table["row"]]

def row(rng):
    return int(rng.integers(12_500))

FRAME = pd.DataFrame({"a": list("xyzw") * 3125, "b": DATA[:, 0]})
sums = kit.CodeExercise(
    solution=row_sum,
    inputs=lambda rng: (DATA, row(rng)),
    checks=[kit.Check("Positive", when=lambda X, i: X[i, 0] > 0)],
    rules=[kit.unchanged()],
)
again = kit.CodeExercise(id="again", solution=row_sum, inputs=lambda rng: (DATA.copy(), row(rng)))
cells = kit.CodeExercise(
    solution=cell, inputs=lambda rng: {"table": {"frame": FRAME, "row": row(rng)}}
)
"""
RIGHT = "def row_sum(X, i): return sum(X[i])\ndef cell(t): return t['frame'].b[t['row']]\n"
SPOILING = """
def row_sum(X, i):
    total = X[i].sum()
    X[:] = 0
    return total

def cell(t):
    t["frame"]["b"] *= 2
    return t["frame"].b[t["row"]] / 2
"""


@pytest.fixture
def course(tmp_path):
    files = {
        "a.toml": 'title = "T"\nexercises = ["big.py"]',
        "big.py": EXERCISES,
        "class/right.py": RIGHT,
        "class/spoiling.py": SPOILING,
        "class/echo.py": "def row_sum(X, i): return X[:5000]\ndef cell(t): return t['row']",
    }
    return write_files(tmp_path, files)


def grader(course):
    return Grader(assignment_file.load(course / "a.toml"), CaseStore(course / "cases", "seed"))


def cases_of(grader):
    return {name: code.suite.cases for name, code in grader.code.items()}


def test_it_is_stored_once_and_shown_nowhere(course):
    run = lemmata("grade", "class", "--assignment", "a.toml", "--out", "out", cwd=course)
    assert run.returncode == 0, run.stderr
    marks = results_by_student(course / "out")
    assert [each["status"] for each in marks["right"].values()] == ["correct"] * 3
    # Each call gets its own copy, so only the rule against changing it can cost marks.
    assert [each["score"] for each in marks["spoiling"].values()] == [0, 1, 1]
    assert not any(each["score"] for each in marks["echo"].values())
    files = [file for file in (course / "out").rglob("*") if file.is_file()]
    large = [file for file in files if file.stat().st_size > 100_000]
    assert {file.parent.name for file in large} == {"cases"}
    assert len(large) == 2 and all(file.stat().st_size < ONE_COPY for file in large)


def test_it_is_spelt_once_and_held_once(course, monkeypatch):
    spelt, source = [], values.source

    def noted(value, short=False):
        spelt.extend([value] * (isinstance(value, np.ndarray) and not short))
        return source(value, short)

    monkeypatch.setattr(values, "source", noted)
    assignment = assignment_file.load(course / "a.toml")
    tracemalloc.start()
    made = Grader(assignment, CaseStore(course / "cases", "seed"))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert len(spelt) <= 1 and held < 10 * ONE_COPY
    for code in made.code.values():
        assert len(code.suite.cases) >= 120
        assert len(code.suite.pickled) < ONE_COPY
        assert len(code.suite.exercise.full_statement) < 2000


def test_it_travels_once_in_a_description(course):
    made = grader(course)
    description = GraderDescription.of(made)
    encoded = msgspec.msgpack.encode(description)
    assert max(len(encoded), len(pickle.dumps(description))) < 1.3 * ONE_COPY
    (course / "elsewhere").mkdir()
    rebuilt = msgspec.msgpack.decode(encoded, type=GraderDescription).grader(course / "elsewhere")
    assert cases_of(rebuilt) == cases_of(made)


def test_stored_cases_come_back_and_damaged_data_is_drawn_again(course):
    drawn = cases_of(grader(course))
    assert json.loads((course / "cases/again.json").read_text())["format"] == 2
    reseeded = Grader(assignment_file.load(course / "a.toml"), CaseStore(course / "cases", "other"))
    assert cases_of(reseeded) == drawn
    for file in (course / "cases").glob("*.data"):
        file.write_bytes(file.read_bytes()[:1000])
    assert cases_of(grader(course)) == drawn


def test_cases_without_large_data_stay_in_the_first_format(tmp_path):
    write_files(tmp_path, {"a.toml": 'title = "T"\nexercises = ["sigmoid"]'})
    grader(tmp_path)
    stored = json.loads((tmp_path / "cases/sigmoid.json").read_text())
    assert stored.keys() == {"format", "exercise", "cases"} and stored["format"] == 1


def test_each_call_gets_its_own_cells():
    argument = arguments.stored(pd.DataFrame({"tags": [[n] for n in range(20_000)]}))
    assert argument["large"]
    arguments.fresh_argument(argument)["tags"][0].append(1)
    assert arguments.fresh_argument(argument)["tags"][0] == [0]


def test_a_published_example_carries_its_data(course, sandbox):
    entry = assignment_file.load(course / "a.toml").entries[-1]
    encoded = msgspec.json.encode(publishing._code(entry.exercise, 1))
    exercise = PrivateCodeExercise(msgspec.json.decode(encoded, type=PublicCode))
    checker = CodeGrader(Suite(exercise, exercise.example_cases), 1, [])
    assert graded(checker, sandbox, RIGHT).status == "correct"
