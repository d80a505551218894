"""What students hold of private exercises, and what they can learn from it."""

import json
import os
import shutil
from pathlib import Path

import msgspec
import pytest

from lemmata.checker.assignment.model import Assignment, Entry, Settings
from lemmata.checker.grading.typed.written_out import answers_file
from lemmata.checker.student import handout as handouts
from lemmata.checker.student.private_exercises import as_assignment
from lemmata.checker.student.publishing import publish
from lemmata.checker.student.readability import check_readable
from lemmata.checker.submissions import read
from lemmata.checker.submissions.model import Submission
from lemmata.exercises.bank import bank_files, from_bank
from lemmata.exercises.kit import TypedExercise

WHEEL = "https://example.edu/lemmata-0.1.0-py3-none-any.whl"
RIGHT = """
import numpy as np
def hinge_loss(scores, y): return np.clip(1 - y * scores, 0, None).mean()
def direction(v): return -v / np.sqrt(v @ v)
def perceptron_sum(x, w): return w[0] + w[1:] @ x
"""


def export(run, course, install=WHEEL):
    flags = ["--assignment", course, "--out", "week.ipynb", "--install", install]
    return run("export", "handout", *flags)


@pytest.fixture
def started(run, course, monkeypatch):
    """A student's folder, made from the hand-out alone."""
    export(run, course)
    shutil.rmtree(course.parent)
    run("start", "mine", "--assignment", "week.ipynb", "--student", "ann")
    monkeypatch.chdir("mine")


def answer(slope, at):
    text = Path("answers.ini").read_text().partition("[my-slope]")[0]
    Path("answers.ini").write_text(f"{text}[my-slope]\nslope = {slope}\nat = {at}\n")


def test_nothing_private_is_handed_out(started):
    notebook = Path("../week.ipynb").read_bytes()
    held = [notebook, msgspec.json.encode(handouts.carried_by([notebook]))]
    held += map(Path.read_bytes, Path().iterdir())
    assert all(b"4567" in text for text in (held[1], Path("worksheet.html").read_bytes()))
    for secret in (
        "secret",
        "9134",
        "77777",
        "31337",
        "np.maximum",
        "linalg",
        "private_",
        "course/",
    ):
        assert not any(secret.encode() in text for text in held), secret


def test_what_passes_is_not_called_a_mark(started, run):
    Path("work.py").write_text(RIGHT)
    answer("3w", "(1, 2)")
    checked = run("check", "--out", "report")
    assert checked.exit_code == 0, checked.output
    (page,) = map(Path.read_text, Path("report").rglob("*.html"))
    assert "This is not a mark" in page and "a person" not in page.lower()
    assert "This is not a mark" in checked.output and "Total" not in checked.output
    assert "the values were not compared" in checked.output
    assert "no hint or solution" in run("hint", "my-hinge", "--solution").output


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (".mean()", ".sum()", "0.75"),
        ("-v / np.sqrt(v @ v)", "1", "should be a vector of length 2"),
        ("3w", "3w +* (", "You typed"),
        ("3w", "3q", "Problem"),
        ("3w", "1/2w", "two ways"),
        ("(1, 2)", "(1, 2, 3)", "Problem"),
    ],
)
def test_what_is_not_ready_is_explained(started, run, old, new, said):
    Path("work.py").write_text(RIGHT.replace(old, new))
    answer("3w".replace(old, new), "(1, 2)".replace(old, new))
    checked = run("check")
    assert (checked.exit_code, said in checked.output) == (1, True), checked.output


@pytest.mark.parametrize(
    "install", ["lemmata", "Lemmata[web]>=1", " ", 'a" ; ls "', "-r x", "$(x)"]
)
def test_the_first_cell_installs_only_from_an_address(run, course, install):
    assert export(run, course, install).exit_code == 2
    assert not Path("week.ipynb").exists()


def test_without_an_address_nothing_is_installed(run, course):
    said = run("export", "handout", "--assignment", course, "--out", "week.ipynb").output
    assert "--install" in said and "%pip" not in Path("week.ipynb").read_text()


def test_a_notebook_with_work_in_it_is_not_replaced(run, course):
    assert export(run, course).exit_code == export(run, course).exit_code == 0
    assert WHEEL in "".join(json.loads(Path("week.ipynb").read_text())["cells"][0]["source"])
    Path("week.ipynb").write_text("mine")
    assert (export(run, course).exit_code, Path("week.ipynb").read_text()) == (2, "mine")


def test_a_hand_out_runs_nothing_outside_the_sandbox(started, run, tmp_path):
    held = json.loads(Path(handouts.FILE).read_text())
    source = "__import__('os').environ.__setitem__('LEMMATA_TEST_RAN', '1')"
    held["items"][0]["examples"][0]["case"]["y"] = {"source": source}
    Path(handouts.FILE).write_text(json.dumps(held))
    Path("work.py").write_text(RIGHT)
    assert "TypeError" in run("check").output
    assert "LEMMATA_TEST_RAN" not in os.environ


def test_every_right_answer_in_the_bank_would_be_called_readable():
    for exercise in map(from_bank, bank_files()):
        if not isinstance(exercise, TypedExercise):
            continue
        private = Assignment(Settings("", []), [Entry(exercise, Path())])
        held = handouts.carried_by([handouts.packed(publish(private)).encode()])
        private, question = as_assignment(held).entries[0].exercise, exercise.ask()
        assert private.full_statement == question.full_statement
        usual = {part.name: part.expected for part in question.parts}
        for answers in [usual, *(usual | dict(other.answers) for other in question.also_right)]:
            files = {"answers.ini": answers_file(exercise.id, question, answers).encode()}
            result = check_readable(
                private, 0, read(Submission("s", files), {exercise.id: usual}), 1
            )
            assert result.status == "review", result.parts
