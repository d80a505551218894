"""The course's own files and its limits, on a student's machine."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import write_files
from student.test_coursework_handout import outputs_of

from lemmata.checker.student import given_files
from lemmata.checker.student import handout as handouts
from lemmata.checker.student.private_exercises import as_assignment

BODY = """
    def apply(self, x):
        return double(x) + int(open("data/small.txt").read()) + len(open("data/big.txt").read())
"""
RIGHT = f"from utils import Layer, double\nclass Shift(Layer):{BODY}"
FILES = {
    "week.toml": 'title = "Week"\nexercises = ["own.py"]\nfiles = ["utils.py", "data"]\n'
    'seconds = 9\nmemory = "2 GB"',
    "utils.py": "class Layer:\n    pass\n\ndef double(x):\n    return 2 * x\n",
    "data/small.txt": "7",
    "data/big.txt": "x" * (given_files.MOST_CARRIED + 1),
    "own.py": f"""{RIGHT}
from lemmata.exercises.kit import CodeExercise
def use(Shift, x): return Shift().apply(x)
exercise = CodeExercise(solution=Shift, scenario=use, inputs=[{{"x": 1}}, {{"x": 2}}])
""",
}


@pytest.fixture
def exported(run):
    write_files(Path("course"), FILES)
    return run("export", "handout", "--assignment", "course/week.toml", "--out", "week.ipynb")


def test_small_files_are_carried_and_large_ones_asked_for(exported, run):
    assert "data/big.txt" in exported.output and Path("week.ipynb").stat().st_size < 20_000
    assert "data/big.txt" in run("start", "mine", "--assignment", "week.ipynb").output
    assert "from utils import Layer\n" in Path("mine/work.py").read_text()
    assert Path("mine/data/small.txt").read_text() == "7"
    write_files(Path("mine"), {"work.py": RIGHT, "utils.py": "changed = True"})
    checked = run("check", "mine")
    assert checked.exit_code == 1 and "too large for the hand-out: data/big.txt" in checked.output

    shutil.copy("course/data/big.txt", "mine/data")
    for path in ("mine", "mine/work.py"):
        checked = run("check", path)
        assert checked.exit_code == 0 and "big.txt" not in checked.output, checked.output
    run("start", "mine")
    assert Path("mine/utils.py").read_text() == "changed = True"


def test_starting_from_the_assignment_copies_everything_and_keeps_the_limits(exported, run):
    assert "too large" not in run("start", "mine", "--assignment", "course/week.toml").output
    assert Path("mine/data/big.txt").read_text() == FILES["data/big.txt"]
    assignment = as_assignment(handouts.beside(Path("mine")))
    assert (assignment.entries[0].exercise.seconds, assignment.limits.megabytes) == (9, 2048)


@pytest.mark.parametrize("name", ["../out.py", "data/../../out.py", "..\\out.py", "C:out.py", ""])
def test_a_hand_out_writes_only_inside_the_folder(exported, run, name):
    run("start", "mine", "--assignment", "week.ipynb")
    held = json.loads(Path("mine", handouts.FILE).read_text())
    held["files"][-1]["name"] = name or str(Path("out.py").absolute())
    Path("mine", handouts.FILE).write_text(json.dumps(held))
    assert "damaged" in run("start", "mine").output and not Path("out.py").exists()


def test_a_notebook_on_its_own_unpacks_them(exported):
    fetch = "import shutil\nshutil.copy('course/data/big.txt', 'data')\n"
    cells = [f"{RIGHT}\nlemmata.check(Shift)", f"{fetch}lemmata.check(Shift)"]
    untouched, (before, after) = outputs_of("week.ipynb", cells)
    assert "Shift has not been written" in untouched and "too large" in untouched
    assert "too large" in before and "Shift passes" in after and "too large" not in after
