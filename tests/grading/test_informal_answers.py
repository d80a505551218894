"""Answers as hurried people type them: none is wrong unless it was plainly read."""

from pathlib import Path

import pytest
import sympy as sp
from helpers import typed_result

from lemmata.checker.grading import typed
from lemmata.checker.grading.typed.answers import StudentAnswers
from lemmata.checker.grading.typed.kinds import mark_part
from lemmata.checker.submissions import read
from lemmata.checker.submissions.model import Submission
from lemmata.exercises.bank import from_bank
from lemmata.exercises.kit import Number, Question

STATUSES = {"=": "correct", "!": "wrong", "?": "unreadable"}


def listed():
    path = Path(__file__).with_name("informal-answers.txt")
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            exercise, part = line[3:].split()
        elif line[:1] in STATUSES:
            yield exercise, part, line[2:].replace("⏎", "\n  "), STATUSES[line[0]]


@pytest.mark.parametrize(("exercise", "part", "text", "status"), list(listed()))
def test_an_informal_answer(exercise, part, text, status):
    mark = next(p for p in typed_result(exercise, **{part: text}).parts if p.name == part)
    assert mark.status == status, mark.message
    assert mark.message or status != "unreadable"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("[svm-margn]\nwidth = 0.4", "unreadable"),
        ("[question 2]\nwidth = 0.4", "unreadable"),
        ("[svm-margin]\ndistance = 3.6\nwidht = 0.4", "unreadable"),
        ("[svm-margin]\ndistance = 3.6\n\nThe margin is then 0.4 wide", "unreadable"),
        ("[svm-margin]\ndistance = 3.6, width = 0.4", "unreadable"),
        ("[svm-margin]\nwidth = 0.2\nand both sides together make 0.4", "unreadable"),
        ("[and-gate]\nepochs = 11\nwidth = 0.4", "unreadable"),
        ("I got 3.6 and then 0.4 for the margin", "unreadable"),
        ("Name: Ann\n[and-gate]\nepochs = 11", "missing"),
        ("[svm-margin]\ndistance = 3.6\nwidth =", "missing"),
    ],
)
def test_an_answer_in_the_wrong_place_is_not_missing(text, status):
    parts = {"svm-margin": ["distance", "width"], "and-gate": ["weights", "epochs", "needs_bias"]}
    work = read(Submission("s", {"answers.ini": text.encode()}), parts)
    assert typed.grade(from_bank("svm-margin"), 0, work, 1).parts[1].status == status


def test_a_part_that_depends_on_an_unreadable_one_is_not_wrong():
    result = typed_result("xor-network", hidden="OR and NAND", output="(-1.5, 1, 1)")
    assert [part.status for part in result.parts] == ["unreadable", "unreadable"]


@pytest.mark.parametrize(
    ("name", "prompt", "options", "text", "is_right"),
    [
        ("rate", "How fast?", {"bound": "upper"}, "eta < 13", True),
        ("rate", "How fast?", {"bound": "lower"}, "eta < 13", False),
        ("rate", "The largest rate.", {}, "eta < 13", False),
        ("limit", "The largest rate.", {}, "eta < 13", True),
        ("limit", "The largest rate.", {"bound": "neither"}, "eta < 13", False),
        ("size", "How wide?", {}, "13 x 13", True),
        ("size", "How wide?", {"side": False}, "13 x 13", False),
        ("mass", "How heavy?", {"units": ["kg"]}, "13 kg", True),
        ("mass", "How heavy?", {"units": ["kg"]}, "13 g", False),
        ("mass", "Between 1 and 20 kg.", {}, "13 kg", True),
    ],
)
def test_a_declared_field_overrides_the_default(name, prompt, options, text, is_right):
    part = Number(name, prompt, sp.S(13), **options)
    answers = StudentAnswers(Question("", [part]), ((name, text),))
    assert (mark_part(part, answers, 13).status == "correct") == is_right
