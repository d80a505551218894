"""Other ways to grade the same class. Each returns its cost for one submission."""

import json
import os
import sys
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

from invented_class import fixed_assertions
from measuring import Cost, cost_of

HEADING = "import numpy as np\nfrom work import *\n"
SOME_FAIL = (0, 1)

# What an instructor would write with Hypothesis: a strategy and an oracle for each function.
PROPERTIES = """
from hypothesis import given, settings, strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from lemmata.reference import backprop, neurons, perceptron
hundred = settings(max_examples=100, deadline=None, database=None)
halves, bits = st.integers(-6, 6).map(lambda k: k / 2), st.integers(0, 1)

@hundred
@given(st.data(), st.integers(1, 5), st.integers(1, 4), st.integers(1, 9))
def test_training(data, n, d, epochs):
    X, w0 = (data.draw(arrays(float, shape, elements=halves)) for shape in [(n, d), d + 1])
    t = data.draw(arrays(int, n, elements=bits))
    expected = perceptron.train_perceptron(X, t, w0, 0.5, epochs)
    w, passes = train_perceptron(X, t, w0, 0.5, epochs)
    assert np.allclose(np.ravel(w), expected[0]) and passes == expected[1]

@hundred
@given(st.lists(st.tuples(bits, st.sampled_from([-1, 1])), min_size=1, max_size=7), halves)
def test_neuron(wires, threshold):
    x, w = np.array(wires, dtype=float).T
    assert mcp_neuron(x, w, threshold) == neurons.mcp_neuron(x, w, threshold)

@hundred
@given(arrays(float, array_shapes(max_side=3), elements=st.floats(-1000, 1000)))
def test_sigmoid(z):
    assert np.allclose(sigmoid(z.copy()), backprop.sigmoid(z), rtol=0, atol=1e-12)
"""


def _assertions(exercise_ids: Sequence[str]) -> list[str]:
    return [line for name in exercise_ids for line in fixed_assertions(name)]


def _test_case(assertions: Sequence[str], decorator: str = "") -> str:
    methods = [
        f"{decorator}    def test_{n}(self):\n        {line}\n" for n, line in enumerate(assertions)
    ]
    return f"import unittest\n{HEADING}class Tests(unittest.TestCase):\n{''.join(methods)}"


def _each(
    homes: list[Path],
    scratch: Path,
    name: str,
    text: str,
    command: list[str],
    statuses: Sequence[int] = SOME_FAIL,
) -> Cost:
    """Run one test file, kept outside the submissions, in each student's folder."""
    (scratch / name).write_text(text)
    commands = repeat([sys.executable, "-B", *command, scratch / name])
    path = os.pathsep.join([".", *filter(None, [os.environ.get("PYTHONPATH")])])
    return cost_of(commands, homes, statuses, PYTHONPATH=path).per(len(homes))


def plain_unittest(homes: list[Path], exercise_ids: Sequence[str], scratch: Path) -> Cost:
    text = _test_case(_assertions(exercise_ids)) + "unittest.main(exit=False)\n"
    return _each(homes, scratch, "unit.py", text, [], statuses=[0])


def gradescope_utils(homes: list[Path], exercise_ids: Sequence[str], scratch: Path) -> Cost:
    return with_gradescope_utils(homes, "", _assertions(exercise_ids), scratch)


def with_gradescope_utils(
    homes: list[Path], heading: str, assertions: Sequence[str], scratch: Path
) -> Cost:
    text = (
        "from gradescope_utils.autograder_utils.decorators import weight\n"
        "from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner\n"
        + f"{heading}\n"
        + _test_case(assertions, "    @weight(1)\n")
        + "tests = unittest.defaultTestLoader.loadTestsFromTestCase(Tests)\n"
        + "with open('results.json', 'w') as file:\n    JSONTestRunner(file).run(tests)\n"
    )
    cost = _each(homes, scratch, "scope.py", text, [], statuses=[0])
    scores = [json.loads((home / "results.json").read_text())["score"] for home in homes]
    if max(scores) < len(assertions):  # a broken rival must not pass for a fast one
        raise RuntimeError("No student passes all of the fixed tests.")
    return cost


def _pytest(homes: list[Path], scratch: Path, name: str, text: str, plugins: list[str]) -> Cost:
    command = [
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "--disable-plugin-autoload",
        *plugins,
    ]
    return _each(homes, scratch, name, HEADING + text, command)


def plain_pytest(homes: list[Path], exercise_ids: Sequence[str], scratch: Path) -> Cost:
    tests = [f"def test_{n}():\n    {line}\n" for n, line in enumerate(_assertions(exercise_ids))]
    return _pytest(homes, scratch, "test_fixed.py", "".join(tests), [])


def pytest_with_hypothesis(homes: list[Path], exercise_ids: Sequence[str], scratch: Path) -> Cost:
    return _pytest(homes, scratch, "test_properties.py", PROPERTIES, [])


def nbgrader(homes: list[Path], exercise_ids: Sequence[str], scratch: Path) -> Cost:
    """One `nbgrader autograde` over the sample, without its feedback pages."""

    def cell(source: str, name: str, **marks: object) -> dict[str, object]:
        roles = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        metadata = {"nbgrader": roles | {"grade_id": name} | marks}
        empty = {"outputs": [], "execution_count": None}
        return {"cell_type": "code", "id": name, "source": source, "metadata": metadata} | empty

    tests = [
        cell(f"import numpy as np\n{line}", f"t{n}", grade=True, locked=True, points=1)
        for n, line in enumerate(_assertions(exercise_ids))
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}

    def write(folder: Path, code: str) -> None:
        cells = [cell(code, "work", solution=True), *tests]
        notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
        folder.mkdir(parents=True)
        (folder / "work.ipynb").write_text(json.dumps(notebook))

    course = scratch / "course"
    write(course / "source" / "week", "pass")
    for home in homes:
        write(course / "submitted" / home.name / "week", (home / "work.py").read_text())
    tool, settings = Path(sys.executable).with_name("nbgrader"), ["--CourseDirectory.course_id=c"]
    path = f"{tool.parent}:{os.environ['PATH']}"  # it looks for its own helpers there
    cost_of([[tool, "generate_assignment", "week", *settings]], [course], PATH=path)
    return cost_of([[tool, "autograde", "week", *settings]], [course], PATH=path).per(len(homes))
