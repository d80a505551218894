"""The course in examples/ passes its audit, and grades its two invented students."""

import json
import shutil

import pytest
from helpers import ROOT, lemmata, optional, results_by_student, write_files


@pytest.fixture
def course(tmp_path):
    optional("torch")
    return shutil.copytree(ROOT / "examples" / "course", tmp_path / "course")


def test_it_passes_the_audit(course):
    run = lemmata("audit", "course/week.toml", "--seeds", 1, cwd=course.parent)
    assert (run.returncode, "4 of 4" in run.stdout) == (0, True), run.stdout + run.stderr


def test_its_class_gets_these_marks(course):
    run = lemmata("grade", "class", "--assignment", "week.toml", "--out", "out", cwd=course)
    assert run.returncode == 0, run.stderr
    results = results_by_student(course / "out")
    marks = {name: [each["score"] for each in own.values()] for name, own in results.items()}
    assert marks == {"ada": [1, 1, 1, 1], "bo": [0, 0.5, 0.75, 0]}
    assert results["bo"]["nearest-mean"]["mistakes"] == ["far"]
    assert 'result["total"]["' in results["bo"]["yields"]["message"]


def test_the_guide_quotes_it_as_it_is():
    guide = (ROOT / "docs" / "writing-exercises.md").read_text(encoding="utf-8")
    for name in ("tables.py", "classifier.py", "gradients.py", "tensors.py", "week.toml"):
        assert (ROOT / "examples" / "course" / name).read_text(encoding="utf-8") in guide


@pytest.mark.parametrize(("alike", "is_warned"), [(5, True), (3, False)])
def test_grade_warns_when_nearly_everyone_fails_in_one_way(tmp_path, alike, is_warned):
    right = "import numpy as np\ndef sigmoid(z): return 1 / (1 + np.exp(-z))"
    files = {
        f"class/s{n}.py": right.replace("(z)", f"(z, k{n})" if n < alike else "(z)")
        for n in range(6)
    }
    write_files(tmp_path, files | {"a.toml": 'title = "T"\nexercises = ["sigmoid"]'})
    run = lemmata("grade", "class", "--assignment", "a.toml", "--out", "out", cwd=tmp_path)
    notes = json.loads((tmp_path / "out" / "results.json").read_text())["notes"]
    assert ("5 of 6 students fail sigmoid in one way" in " ".join(run.stdout.split())) == is_warned
    assert len(notes) == is_warned
