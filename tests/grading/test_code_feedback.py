"""Partial credit, diagnosis and the failing input of code exercises."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from helpers import code_grader
from hypothesis import strategies as st

from lemmata.checker.audit.code import graded
from lemmata.checker.grading.code.code_grader import CodeGrader
from lemmata.checker.grading.code.suite import Suite
from lemmata.checker.grading.code.trial import Trial
from lemmata.checker.grading.code.wrong_solutions import ENDLESS, MistakenSolution
from lemmata.checker.sandbox.messages import Returned
from lemmata.checker.submissions import Finder, find_function, read
from lemmata.checker.submissions.model import Submission
from lemmata.exercises.bank import from_bank
from lemmata.values import Expected

NEURON = "import numpy as np\n\ndef mcp_neuron(x, w, threshold):\n    return w @ x {} threshold\n"


def test_one_slip_keeps_most_of_the_marks_and_is_named(sandbox):
    result = graded(code_grader("mcculloch-pitts"), sandbox, NEURON.format(">"))
    assert (result.status, result.score, result.mistakes) == ("wrong", 0.7, ["strict-threshold"])
    assert [excerpt.marked_line for excerpt in result.code] == [4]


def test_the_failing_input_is_the_smallest_and_can_be_pasted(sandbox):
    example = graded(code_grader("mcculloch-pitts"), sandbox, NEURON.format(">")).counterexample
    namespace = {}
    exec(NEURON.format(">"), namespace)
    assert (example.got, example.expected) == ("0", "1")
    assert not eval(example.call, namespace)
    assert example.call.count(",") == 2  # one input, one weight


def test_a_mistake_is_not_named_unless_it_fits_every_case(sandbox):
    source = NEURON.format("+ (len(x) > 4) * 9 >")
    result = graded(code_grader("mcculloch-pitts"), sandbox, source)
    assert (result.status, result.mistakes) == ("wrong", [])
    assert result.behaviour


def test_a_missing_cap_keeps_the_marks_for_data_that_converges(sandbox):
    exercise = from_bank("perceptron-train")
    endless = next(mistake for mistake in exercise.mistakes if mistake.endless)
    result = graded(code_grader(exercise.id), sandbox, exercise.source_of(endless))
    assert (result.status, result.mistakes) == ("timeout", [endless.id])
    assert 0 < result.score < 1


def test_a_library_that_this_machine_lacks_is_not_a_zero(sandbox):
    source = "import absent_library as lib\ndef sigmoid(z):\n    return lib.logistic(z)\n"
    result = graded(code_grader("sigmoid"), sandbox, source)
    assert result.status == "review"
    assert "absent_library" in result.message


def test_nor_is_one_that_only_the_grader_can_import(sandbox, tmp_path, monkeypatch):
    (tmp_path / "course_tools.py").write_text("one = 1")
    monkeypatch.syspath_prepend(tmp_path)
    source = "import course_tools\ndef sigmoid(z):\n    return course_tools.one\n"
    assert graded(code_grader("sigmoid"), sandbox, source).status == "review"


def test_files_that_disagree_go_to_a_person(sandbox):
    files = {"new.py": NEURON.format(">=").encode(), "old.py": NEURON.format(">").encode()}
    work = read(Submission("s", files))
    result = code_grader("mcculloch-pitts").grade(
        Finder(work), find_function(work, "mcp_neuron"), sandbox
    )
    assert result.status == "review"


@pytest.mark.parametrize(
    ("value", "shape", "fits"),
    [
        ([[1, 2]], (2,), True),
        ([[1], [2]], (2,), True),
        ([[True]], (), True),
        (1, (1,), True),
        ([[1, 2], [3, 4]], (4,), False),
        ([[1], [2]], (1, 2), False),
        ([1, 2], (1, 2), False),
        (1, (2,), False),
        ([], (1,), False),
        ([1, [2]], (2,), False),
        ([1, None], (2,), False),
        (["1"], (1,), False),
        ([float("nan")], (1,), False),
    ],
)
def test_shapes_come_before_values(value, shape, fits):
    assert (not Expected(np.zeros(shape).tolist()).match(value).complaint) == fits


def test_inputs_may_be_a_hypothesis_strategy():
    inputs = st.fixed_dictionaries({"z": st.lists(st.floats(-9, 9), min_size=1, max_size=3)})
    exercise = replace(from_bank("sigmoid"), inputs=inputs, mistakes=[])
    one, again = (Suite.drawn(exercise, "one").cases for _ in range(2))
    assert one == again
    assert len(one) >= exercise.cases


def test_cases_depend_on_the_seed_alone():
    program = (
        "from lemmata.checker.grading.code.suite import Suite\n"
        "from lemmata.exercises.bank import from_bank\n"
        "print(Suite.drawn(from_bank('mcculloch-pitts'), 'one').cases)"
    )
    elsewhere = subprocess.check_output([sys.executable, "-c", program], text=True)
    one, other = (Suite.drawn(from_bank("mcculloch-pitts"), seed).cases for seed in ("one", "two"))
    assert elsewhere.strip() == str(one) != str(other)


def test_a_time_out_marks_the_same_loop_wherever_it_strikes(sandbox):
    hurried = replace(from_bank("sigmoid"), seconds=0.05)
    grader = CodeGrader(Suite.drawn(hurried, "tests"), 1, [])
    source = (
        "def odd(n):\n    return n % 2\n"
        "def sigmoid(z):\n    while True:\n        for n in range(999):\n"
        "            if n > 990 and odd(n):\n                z = n\n"
    )
    results = [graded(grader, sandbox, source) for _ in range(8)]
    assert {(r.status, r.code[-1].marked_line) for r in results} == {("timeout", 4)}


def test_a_mistake_that_loops_unannounced_is_stopped():
    exercise = replace(code_grader("sigmoid").suite.exercise, seconds=0.1)
    program = MistakenSolution(exercise, "def sigmoid(z):\n    while z[0] > 0: pass\n    return 0")
    trials = [Trial(exercise, {"z": [z]}) for z in (1.0, -1.0)]
    program.run(trials)
    assert list(map(program.outcome, trials)) == [ENDLESS, Returned(0)]


def test_centring_and_clipping_is_not_right_for_a_row_of_large_entries(sandbox):
    source = (
        "import numpy as np\ndef softmax(Z):\n"
        "    e = np.exp(np.clip(Z - Z.mean(1, keepdims=True), -700, 700))\n"
        "    return e / e.sum(1, keepdims=True)"
    )
    assert [graded(code_grader("softmax", seed), sandbox, source).score for seed in "abc"] == [
        0.6
    ] * 3
