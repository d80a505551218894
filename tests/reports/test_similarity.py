"""Near-identical code is found however it is disguised, and nothing else is."""

import itertools
import json
import re
from pathlib import Path

import pytest
from helpers import ROOT, labelled_solutions
from made_up_results import Page, run, student
from msgspec.structs import replace
from small_course import grade, set_up

from lemmata.exercises.bank import from_bank
from lemmata.reports.html.class_page import class_page
from lemmata.reports.record import Excerpt, ExerciseResult
from lemmata.reports.summary import similarity

ORIGINAL = """import numpy as np

class Unit:
    def learn(self, x, target):
        error = target - int(self.bias + self.weights @ x > 0)
        self.bias += self.rate * error
        self.weights += self.rate * error * x
        return abs(error)

def train_perceptron(X, t, w0, eta, max_epochs):
    unit = Unit()
    unit.bias, unit.weights, unit.rate = w0[0], np.array(w0[1:]), eta
    epochs, state = 0, "busy"
    while epochs < max_epochs and state == "busy":
        epochs += 1
        if sum([unit.learn(x, target) for x, target in zip(X, t)]) == 0:
            state = "done"
    return [unit.bias, *unit.weights], epochs
"""
DISGUISED = '''"""All my own work: <script>alert(1)</script>"""
import numpy

class Neuron:
  def step(me, row: list[float], label: int = 0) -> int:
    """One update."""
    miss = (label -
            int(me.b+me.v@row > 0.))  # </pre><img src=x>
    me.b += me.lr*miss; me.v += me.lr*miss*row
    return (abs(miss))

def train_perceptron(data, labels, start, lr, most):
  n = Neuron()
  n.b, n.v, n.lr = (
      start[0],
      numpy.array(start[1:]),
      lr,
  )
  max, flag = 0, 'go'
  while max < most \\
      and flag == 'go':
    max += 1  # count
    if sum([n.step(r, y) for (r, y) in zip(data, labels)]) == 0: flag = 'stop'
  return [n.b, *n.v], max
'''


def results_of(*sources, others=20):
    sources = [*sources, *["def f(x):\n    return x"] * others]
    work = (ExerciseResult("e", "correct", 2, 2, code=[Excerpt("w.py", 1, s)]) for s in sources)
    return run(*(student(f"s{n}", result) for n, result in enumerate(work)))


def groups(results):
    return [[each.id for each in group.students] for group in similarity.near_identical(results)]


def test_names_comments_and_layout_hide_nothing():
    (group,) = similarity.near_identical(results_of(ORIGINAL, DISGUISED))
    assert ([each.id for each in group.students], group.matches[0].similarity) == (["s0", "s1"], 1)


def test_a_few_changed_lines_hide_nothing_and_a_ring_is_one_group():
    padded = DISGUISED.replace("    max += 1", "    print(max)\n    max = max + 1")
    assert groups(results_of(ORIGINAL, DISGUISED, padded)) == [["s0", "s1", "s2"]]


@pytest.mark.parametrize(("sharing", "others"), [(5, 20), (3, 0), (13, 1000)])
def test_what_many_share_is_no_evidence(sharing, others):
    assert groups(results_of(*[ORIGINAL] * sharing, others=others)) == []


def test_short_solutions_are_never_flagged():
    short = "def sigmoid(z):\n    e = np.exp(-abs(z))\n    return np.where(z > 0, 1, e) / (1 + e)"
    assert groups(results_of(short, short)) == []


def test_the_exercises_own_solution_is_no_evidence():
    exercise = from_bank("perceptron-train")
    results = results_of(exercise.source, exercise.source)
    assert groups(results) == [["s0", "s1"]]
    results.exercises = [replace(results.exercises[0], usual=similarity.usual(exercise))]
    assert groups(results) == []


@pytest.mark.parametrize("name", ["perceptron-train", "knn", "naive-bayes", "pca", "backprop"])
def test_different_right_solutions_are_not_flagged(name):
    solutions = labelled_solutions(ROOT / f"tests/exercises/solutions/{name}.txt")
    right = [source for label, _, source in solutions if label == "right"]
    assert len(right) > 1
    for pair in itertools.combinations(right, 2):
        assert groups(results_of(*pair, others=2)) == []


@pytest.mark.parametrize("text", ['"""', "def f(", "def f((", "'\\", "\ud800", ". ", "0.", " ("])
def test_code_that_is_not_python_is_read_too(text):
    assert similarity.fingerprints(ORIGINAL + text * 20_000) >= similarity.fingerprints(ORIGINAL)


def test_the_page_shows_both_sides_as_text():
    page = Page(class_page(results_of(ORIGINAL, DISGUISED)))
    assert "100% alike" in page.text and "# </pre><img src=x>" in page.text
    assert (len(page.all("figure")), len(page.all("script")), page.all("img")) == (2, 1, [])
    marked = [each["data-line"] for each in page.all("mark")]
    assert "5" in marked and "1" not in marked


def test_over_a_group_the_figure_names_its_pair():
    edited = f"{ORIGINAL}    print(sorted(w)[::-1], max(t) - min(t) if len(t) else None)\n"
    results = results_of(ORIGINAL, DISGUISED, edited)
    (group,) = similarity.near_identical(results)
    assert len(group.students) == 3
    one, other = (student.id for student in group.closest)
    assert re.search(rf"{one} and {other} are \d+% alike", Page(class_page(results)).text)


def test_only_the_instructor_sees_it_and_no_mark_changes(tmp_path):
    copies = {"class/ann.py": ORIGINAL, "class/bob.py": DISGUISED, "class/cy.py": "x = 1"}
    grade(set_up(tmp_path, copies, exercises=["perceptron-train"]))
    out = tmp_path / "out"
    assert "Near-identical" in (out / "index.html").read_text()
    results = json.loads((out / "results.json").read_text())
    assert [each["score"] for each in results["students"]] == [1, 1, 0]
    assert results["exercises"][0]["usual"]
    for page in map(Path.read_text, out.glob("*/*.html")):
        assert "alike" not in page and not ("Unit()" in page and "Neuron()" in page)
