"""The perceptron's exercises, held to the reference and to slips that few inputs expose."""

import pytest
from helpers import code_grader, typed_result

from lemmata.checker.audit.code import graded
from lemmata.exercises.bank import from_bank
from lemmata.exercises.kit.source import edited
from lemmata.reference import perceptron
from lemmata.reference.neurons import GATES, boolean_inputs

ROWS = boolean_inputs(2)


def variants(name):
    exercise = from_bank(name)
    for index, numbers in enumerate(exercise.variants):
        yield numbers, {part.name: part.expected for part in exercise.ask(index).parts}


def test_a_small_rate_fires_on_every_row_for_as_long_as_derived():
    for numbers, answers in variants("perceptron-small-eta"):
        start, epochs = [numbers["b"], 0, 0], int(answers["epochs"])
        run = perceptron.train(ROWS, GATES["AND"], start, numbers["eta"], epochs + 1, trace=True)
        assert next(step.epoch for step in run.steps if not step.output) == epochs + 1
        assert list(run.history[10]) == pytest.approx([float(w) for w in answers["weights"]])


def test_the_table_is_the_references_trace():
    for numbers, answers in variants("perceptron-table"):
        t, eta = GATES[numbers["gate"]], numbers["eta"]
        run = perceptron.train(ROWS, t, [-eta if t[0] else eta, numbers["w1"], 0], eta, trace=True)
        table = [[float(entry) for entry in row] for row in answers["table"]]
        assert table == [[step.total, step.output, *step.weights] for step in run.steps[:6]]


def test_the_xor_epoch_asked_for_is_the_first_to_end_where_it_began():
    for numbers, answers in variants("xor-cycle"):
        run = perceptron.train(ROWS, GATES["XOR"], list(numbers.values()))
        assert run.cycle_start == answers["epoch"] - 1


def test_only_a_clean_epoch_is_a_sound_criterion():
    assert typed_result("perceptron-stopping", sound="b, e", start="1, -1, 0").status == "correct"


def test_a_tie_is_tipped_as_python_tips_it():
    for n in range(1, 30):
        w1, w2 = n / 100, (30 - n) / 100
        marked = typed_result("perceptron-rounding", weights=f"{w1}, {w2}").parts[0]
        assert (marked.status == "correct") == (-0.3 + w1 + w2 > 0)


@pytest.mark.parametrize(
    ("name", "edit", "status"),
    [
        ("mcculloch-pitts", {">= threshold": "> threshold - 0.5"}, "wrong"),
        ("mcculloch-pitts", {"w * x": "(w * x)[:10]"}, "wrong"),
        ("perceptron-train", {"w @ x": "round(w @ x, 6)"}, "correct"),
        ("perceptron-train", {"w @ x": "w[:5] @ x[:5]"}, "wrong"),
        ("perceptron-signed", {"range(max_epochs)": "range(min(max_epochs, 100))"}, "wrong"),
    ],
)
def test_the_edges_decide_rare_slips(name, edit, status, sandbox):
    source = edited(from_bank(name).source, edit)
    assert graded(code_grader(name), sandbox, source).status == status
