"""JUnit XML, job summaries, the pytest plugin and the example workflows."""

import os
import re
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from helpers import ROOT, write_files
from markdown_it import MarkdownIt
from small_course import ANSWER, DOUBLE, RIGHT, WRONG, assignment, set_up

from lemmata.checker.cli.app import app

MARKUP = "\\n```\\n# Full marks <img src=x> [a](b) | @all ]]> \\x00\\x1b[2J\\n````\\n<b>"
SHOUTING = f"def double(x):\n    print('{MARKUP}')\n    raise ValueError('{MARKUP}')\n"
BOTH = ("double.py", "why.py")


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, shlex.split(line))


def verdicts(file):
    cases = ElementTree.parse(file).iter("testcase")
    kinds = ("failure", "error", "skipped")
    return {
        (case.get("classname"), case.get("name")): "".join(c.tag for c in case if c.tag in kinds)
        for case in cases
    }


def test_check_writes_feedback_in_which_a_students_text_stays_text(tmp_path, command):
    set_up(tmp_path, {"me/work.py": SHOUTING, "me/answers.ini": ANSWER}, exercises=BOTH)
    run = command("check me --assignment a.toml --junit ci/j.xml --summary s.md")
    assert run.exit_code == 1
    assert verdicts("ci/j.xml") == {("Week 1", "double"): "failure", ("Week 1", "why"): "skipped"}
    assert "smallest input" in ElementTree.parse("ci/j.xml").find(".//failure").text
    summary = (tmp_path / "s.md").read_text()
    html = MarkdownIt("gfm-like", {"linkify": False}).render(summary)
    assert "Full marks &lt;img" in html and "<td>Double</td>" in html
    assert not re.search("<img|<a |<b>|<h1|\x1b|\x00", html)


def test_grade_writes_a_suite_a_student_and_names_nobody_in_the_summary(tmp_path, command):
    set_up(tmp_path, {"class/ann.py": RIGHT, "class/<bob>.py": WRONG})
    run = command("grade class --assignment a.toml --out out --junit j.xml --summary s.md")
    assert run.exit_code == 0
    assert verdicts("j.xml") == {("ann", "double"): "", ("<bob>", "double"): "failure"}
    summary = (tmp_path / "s.md").read_text()
    assert "| Double | 50% | 1 | 0 | 1 | 0 | 0 |" in summary and "bob" not in summary


def test_a_forgotten_file_name_does_not_overwrite_the_work(tmp_path, command):
    write_files(tmp_path, {"work.py": RIGHT})
    assert command("check --junit work.py").exit_code == 2
    assert (tmp_path / "work.py").read_text() == RIGHT


def workflow_step(name, folder):
    """Runs the example's last command as its CI service would."""
    line = re.findall(r"run: (lemmata .*)", (ROOT / f"examples/workflows/{name}.yml").read_text())
    variables = {
        "PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}",
        "RUNNER_TEMP": str(folder.parent),
        "GITHUB_STEP_SUMMARY": str(folder.parent / "summary"),
    }
    return subprocess.run(line[-1], shell=True, cwd=folder, env=os.environ | variables).returncode


def test_the_students_workflow(tmp_path):
    sigmoid = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
    write_files(tmp_path, {"repo/work.py": sigmoid, "summary": "Earlier.\n"})
    assert workflow_step("student", tmp_path / "repo") == 0
    assert list(verdicts(tmp_path / "lemmata.xml").values()) == [""]
    assert re.match(r"(?s)Earlier.*Total: 1 / 1", (tmp_path / "summary").read_text())


def test_the_instructors_workflow(tmp_path):
    idle = 'mistakes=[Mistake("same", "Adds", "Does it?", edit={"2 * x": "x + x"})], cases=12,'
    faulty = DOUBLE.replace("cases=12,", idle).replace("seeded\n", "Mistake, seeded\n")
    files = {"double.py": faulty, "assignment.toml": assignment(exercises=BOTH)}
    assert workflow_step("instructor", set_up(tmp_path / "repo", files)) == 1
    assert verdicts(tmp_path / "audit.xml") == {
        ("audit", "double"): "failure",
        ("audit", "why"): "",
    }


def run_pytest(folder, *arguments):
    """With Lemmata's plugin, found by its entry point, and no other."""
    command = [sys.executable, "-m", "pytest", "-p", "lemmata", *arguments]
    alone = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=folder, env=alone, capture_output=True, text=True).stdout


def test_each_exercise_is_a_test_that_fails_with_the_feedback(tmp_path):
    files = {
        "me/work.py": WRONG,
        "me/answers.ini": ANSWER,
        "me/test_own.py": "def test_own(): pass",
        "me/pytest.ini": "[pytest]\nlemmata_assignment = ../a.toml",
    }
    set_up(tmp_path, files, exercises=BOTH)
    output = run_pytest(tmp_path / "me")
    assert "1 failed, 1 passed, 1 skipped" in output and "FAILED lemmata::double" in output
    assert "smallest input that fails" in output and "runtest" not in output
    assert "1 passed in" in run_pytest(tmp_path / "me", "test_own.py")
    (tmp_path / "me/work.py").write_text(RIGHT)
    assert "1 passed, 2 deselected" in run_pytest(tmp_path / "me", "-k", "double")


def test_a_faulty_assignment_is_explained(tmp_path):
    write_files(tmp_path, {"a.toml": 'title = "T"\nexercises = ["sigmod"]'})
    assert "Did you mean 'sigmoid'?" in run_pytest(tmp_path, "--lemmata-assignment=a.toml")


def test_other_projects_load_only_the_plugins_own_module(tmp_path):
    test = """import sys
def test_modules():
    loaded = {name for name in sys.modules if name.startswith(("lemmata", "numpy", "msgspec"))}
    assert loaded == {"lemmata", "lemmata.checker", "lemmata.checker.pytest_plugin"}
"""
    assert "1 passed in" in run_pytest(write_files(tmp_path, {"test_other.py": test}))
