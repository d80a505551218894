"""An assignment's `files`, `seconds` and `memory`."""

import os
import re
import shutil
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from helpers import lemmata, results_by_student, write_files

from lemmata.checker.assignment import assignment_file
from lemmata.checker.errors import CannotRun
from lemmata.checker.grading.code.case_store import CaseStore
from lemmata.checker.grading.description import GraderDescription
from lemmata.checker.grading.grader import Grader
from lemmata.checker.runs.class_run import grade_class
from lemmata.checker.sandbox import runner
from lemmata.checker.sandbox.interpreters import JAIL, LANDLOCK, new_course_copy
from lemmata.checker.submissions import Finder, read
from lemmata.checker.submissions.model import Submission

UTILS = "def double(x):\n    return 2 * x\n"
EXERCISE = '''
from pathlib import Path
from lemmata.exercises.kit import CodeExercise
from utils import double

def shift(x):
    """Doubles x, and adds the number in data/offset.txt."""
    return double(x) + int(Path("data/offset.txt").read_text())

exercise = CodeExercise(solution=shift, inputs=lambda rng: {"x": int(rng.integers(999))}, cases=9)
'''
RIGHT = """from utils import double
def shift(x):
    return double(x) + int(open("data/offset.txt").read())
"""


@pytest.fixture
def course(tmp_path):
    """Writes a course with any further settings and files, and gives its assignment file."""

    def written(settings='files = ["utils.py", "data"]', files=None):
        toml = f'title = "Week"\nexercises = ["own/shift.py"]\n{settings}\n'
        usual = {"utils.py": UTILS, "data/offset.txt": "7", "own/shift.py": EXERCISE}
        write_files(tmp_path / "course", {"week.toml": toml, **usual, **(files or {})})
        return tmp_path / "course/week.toml"

    return written


def grader_of(path):
    return Grader(assignment_file.load(path), CaseStore(path.parent.parent / "cases", "tests"))


def mark(grader, sandbox, files):
    files = {"work.py": files} if isinstance(files, str) else files
    submission = Submission("s", {name: text.encode() for name, text in files.items()})
    return grader.grade(submission, sandbox).exercises[0]


def test_solution_and_student_use_the_files_from_any_folder(course, sandbox):
    before, grader = Path.cwd(), grader_of(course())
    assert mark(grader, sandbox, RIGHT).status == "correct"
    assert mark(grader, sandbox, RIGHT.replace("+", "-")).status == "wrong"
    assert Path.cwd() == before


def test_a_description_carries_the_files_once(course, sandbox, tmp_path):
    description = GraderDescription.of(grader_of(course('files = ["*.py", "data"]\nseconds = 9')))
    assert list(description.files.values()).count(UTILS.encode()) == 1
    (tmp_path / "course").rename(tmp_path / "gone")
    grader = description.grader(tmp_path / "elsewhere")
    assert mark(grader, sandbox, RIGHT).status == "correct"
    assert grader.code["shift"].suite.exercise.seconds == 9


@pytest.mark.parametrize("method", [LANDLOCK, JAIL, "none", "no fork"])
def test_no_student_changes_the_files_for_the_next(course, monkeypatch, method):
    if method == JAIL and os.geteuid():
        pytest.skip("only root can confine without Landlock")
    monkeypatch.setattr(runner, "CAN_FORK", method != "no fork")
    monkeypatch.setattr(runner, "_methods", lambda _: [method.replace("no fork", "none")])
    grader = grader_of(path := course())
    overwrites = RIGHT.replace(
        "    return", "    open('data/offset.txt', 'w').write('1')\n    return"
    )
    saves_beside = RIGHT.replace(
        "    return", "    open('data/out.txt', 'w').write('1')\n    return"
    )
    with closing(runner.Sandbox("where possible")) as sandbox:
        result = mark(grader, sandbox, overwrites)
        assert result.status != "correct"
        if method in (LANDLOCK, JAIL):
            assert "The course's files can be read, but not changed." in result.message
        assert mark(grader, sandbox, saves_beside).status == "correct"
        copy = sandbox._course.folder
    assert (path.parent / "data/offset.txt").read_text() == "7"
    assert not copy.exists()


def test_files_are_copied_once_and_are_in_no_job(course, sandbox, monkeypatch):
    many = {f"data/more/{n}.txt": "some data " * 100 for n in range(1200)}
    grader, copied, copy = grader_of(course(files=many)), [], shutil.copyfile
    monkeypatch.setattr(shutil, "copyfile", lambda *paths: copied.append(copy(*paths)))
    counts = f"import os\n{RIGHT.rstrip()} + len(os.listdir('data/more')) - 1200"
    assert [mark(grader, sandbox, each).status for each in (RIGHT, counts)] == ["correct"] * 2
    assert len(copied) == 1202
    finder = Finder(read(Submission("", {"work.py": RIGHT.encode()})), grader.assignment.files)
    job = grader.code["shift"].task(finder.find("shift").plans[0]).job()
    assert len(msgspec.msgpack.encode(job)) < 3000


TRIPLES = UTILS.replace("2 *", "3 *")
IN_A_SCRIPT = """import os, utils
def load():
    globals()["OFF" + "SET"] = int(open(os.path.join(os.path.dirname(__file__), {!r})).read())
def shift(x):
    return utils.double(x) + OFFSET + int(open("data/mine.txt").read())
if __name__ == "__main__":
    load()
"""
ADDED = f"{UTILS}def offset():\n    return 7\n"
USES_ADDED = "from utils import *\ndef shift(x):\n    return double(x) + offset()\n"


def importing(line):
    return RIGHT.replace("from utils import double", line)


def test_the_courses_copy_wins(course, sandbox):
    grader = grader_of(course())
    right = [
        {"work.py": RIGHT, "utils.py": TRIPLES, "data/offset.txt": "1"},
        {"work.py": RIGHT, "utils.py": "def double(:"},
        {"work.py": RIGHT, "utils (1).py": TRIPLES},
        {"hw/src/work.py": RIGHT, "hw/src/utils.py": TRIPLES, "hw/src/data/offset.txt": "1"},
        {"hw/work.py": importing("from .utils import double"), "hw/utils.py": TRIPLES},
        {"work.py": importing("from .utils import double")},
        {"work.py": importing("from . import utils\ndouble = utils.double")},
        {"work.py": importing("from lib.utils import double"), "lib/utils.py": TRIPLES},
        {
            "work.py": importing("from lib import utils as u\ndouble = u.double"),
            "lib/utils.py": TRIPLES,
        },
        {
            "work.py": importing("import lib.utils\ndouble = lib.utils.double"),
            "lib/utils.py": TRIPLES,
        },
        {"utils.py": importing(UTILS)},
        {"utils.py": importing(UTILS), "work.py": "from utils import shift"},
        {  # this file shares nothing with the course's but its name
            "work.py": importing("from lib.utils import twice as double"),
            "lib/utils.py": UTILS.replace("double", "twice"),
        },
        {"a/b/work.py": IN_A_SCRIPT.format("data/offset.txt"), "a/b/data/mine.txt": "0"},
        {"a/b/work.py": IN_A_SCRIPT.format("../data/offset.txt"), "a/b/data/mine.txt": "0"},
    ]
    for files in right:
        assert mark(grader, sandbox, files).status == "correct", files
    made_to_fit = {"work.py": RIGHT.replace("(x) +", "(x) - x +"), "utils.py": TRIPLES}
    assert mark(grader, sandbox, made_to_fit).status == "wrong"


def test_wanting_only_what_was_added_to_a_copy_leaves_the_mark_open(course, sandbox):
    grader = grader_of(course())
    for work in (USES_ADDED, USES_ADDED.replace("*", "double, offset")):
        result = mark(grader, sandbox, {"work.py": work, "utils.py": ADDED})
        assert result.status == "review"
        assert "what you added to your copy of utils.py" in result.message
    wrong = {"work.py": USES_ADDED.replace("+", "-"), "utils.py": ADDED}
    assert mark(grader, sandbox, wrong).status == "wrong"
    assert mark(grader, sandbox, {"work.py": USES_ADDED, "utils.py": UTILS}).status == "error"


def test_a_starter_among_the_files_costs_no_marks(course, sandbox):
    starter = f"{UTILS}def sign():\n    pass\ndef shift(x):\n    return x\n"
    grader = grader_of(course(files={"utils.py": starter}))
    assert mark(grader, sandbox, {"work.py": RIGHT, "utils.py": starter}).status == "correct"
    work = importing("from utils import double, sign").replace("(x) +", "(x) * bool(sign()) +")
    filled = starter.replace("pass", "return 1")
    assert mark(grader, sandbox, {"work.py": work, "utils.py": filled}).status == "review"


@pytest.mark.parametrize("init", [{}, {"nets/__init__.py": ""}])
def test_a_package_shared_between_course_and_student(course, sandbox, init):
    given = {
        "nets/given.py": UTILS,
        "nets/glue.py": "from .layers import *\ndef total(x):\n    return seven() + x\n",
        "nets/more/glue2.py": "import nets.layers\nfrom .. import layers\nN = nets.layers.seven()",
    }
    grader = grader_of(course('files = ["utils.py", "data", "nets"]', given | init))
    layers = "N = 7\ndef seven():\n    return N\n"
    for line, value in [
        ("from .given import double", "double(x) + 7"),
        ("from . import given, layers", "given.double(x) + layers.seven()"),
        ("from nets import given, layers", "given.double(x) + layers.seven()"),
        ("import nets.layers, nets.given", "nets.given.double(x) + nets.layers.seven()"),
        ("import nets.given, nets.layers", "nets.given.double(x) + nets.layers.seven()"),
        ("from nets.glue import total", "total(2 * x)"),
        ("from .more.glue2 import N", "2 * x + N"),
    ]:
        work = f"{line}\ndef shift(x):\n    return {value}\n"
        for top, copies in (("", {}), ("hw1/", {"nets/given.py": TRIPLES, "nets/__init__.py": ""})):
            files = {"nets/layers.py": layers, "nets/work.py": work, **copies}
            result = mark(grader, sandbox, {top + name: text for name, text in files.items()})
            assert result.status == "correct", (line, top, result.message)


def test_modules_in_a_plain_folder_import_each_other(course, sandbox):
    given = {"src/base.py": "import helper\ndouble = helper.double", "src/helper.py": UTILS}
    grader = grader_of(course('files = ["utils.py", "data", "src"]', given))
    files = {"src/work.py": importing("from base import double"), "src/helper.py": TRIPLES}
    assert mark(grader, sandbox, files).status == "correct"


def test_a_missing_module_is_named_rightly(course, sandbox):
    grader, body = grader_of(course()), "\ndef shift(x):\n    return double(x) + 7"
    tests = "from testCases import *\n"
    for files, module in [
        (f"{tests}from planar import double{body}", "planar"),
        (f"{tests}from planar import *{body}", "planar"),
        (f"{tests}import planar\nf = planar.f\ndouble = f{body}", "planar"),
        ({"nets/work.py": f"from .given import double{body}"}, "given"),
        ({"nets/work.py": f"from nets.given import double{body}"}, "nets.given"),
        ({"nets/work.py": f"from nets import given\ndouble = given.f{body}"}, "nets.given"),
    ]:
        result = mark(grader, sandbox, files)
        assert (result.status, "testCases" in result.message) == ("review", False), files
        assert f"needs {module}," in result.message
    for source, status in [
        (f"{tests}{body}", "error"),
        (f"from planar import *{body}".replace("double(x)", "2 * xx"), "error"),
        (f"{tests}{body}".replace("double(x)", "abs(x) * 3"), "wrong"),
    ]:
        result = mark(grader, sandbox, source)
        assert result.status == status
        assert not re.search("testCases|planar", result.message)


SCENARIO = """
from pathlib import Path
import tools.sums
from lemmata.exercises.kit import Check, CodeExercise, Mistake
from utils import TABLE, Model

class Shifter(Model):
    \"""Doubles, and adds an offset.\"""
    def apply(self, x, offset):
        return 2 * x + offset

def use(Shifter, x):
    offset = int((Path(__file__).parent.parent / "data/offset.txt").read_text())
    return [Shifter().apply(x + TABLE[1], tools.sums.plus(offset)), isinstance(Shifter(), Model)]

exercise = CodeExercise(
    solution=Shifter,
    scenario=use,
    inputs=lambda rng: {"x": int(rng.integers(999)) + int(open("data/offset.txt").read())},
    cases=9,
    checks=[Check("Large", when=lambda x: x > int(open("data/offset.txt").read()))],
    mistakes=[Mistake("minus", "Subtracts", "Add.", edit={"x + offset": "x - offset"})],
    banned=["statistics"],
)
"""


def test_audit_and_check_run_a_scenario_from_another_folder(course, tmp_path):
    given = {
        "own/shift.py": SCENARIO,
        "utils.py": "import numpy, statistics\nTABLE = numpy.arange(3)\n"
        "class Model:\n    def two(self):\n        return statistics.mean([2])\n",
        "tools/sums.py": "def plus(x):\n    return x + 1\n",
    }
    path = course('files = ["utils.py", "data", "tools"]', given)
    done = lemmata("audit", "course/week.toml", "--seeds", 1, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    work = "import utils\nclass Shifter(utils.Model):\n    def apply(s, x, b): return s.two()*x + b"
    write_files(tmp_path, {"mine/work.py": work})
    done = lemmata("check", "--assignment", "../course/week.toml", cwd=tmp_path / "mine")
    assert done.returncode == 0, done.stdout + done.stderr
    assert not list(path.parent.rglob("__pycache__"))


def test_a_changed_file_regrades(course, tmp_path):
    path, out = course(), tmp_path / "out"
    work = write_files(tmp_path / "class", {"ann.py": "def shift(x):\n    return 2 * x + 7"})

    def regraded():
        return grade_class(work, path, out, 1).graded, results_by_student(out)["ann"]["shift"][
            "status"
        ]

    assert [regraded(), regraded()] == [(1, "correct"), (0, "correct")]
    write_files(path.parent, {"utils.py": TRIPLES})
    assert regraded() == (1, "wrong")
    with pytest.raises(CannotRun, match="would give marks to every student"):
        grade_class(work, path, path.parent / "data/marks")


def test_changed_data_redraws_the_cases(course):
    draws = EXERCISE.replace("int(rng.integers(999))", 'int(open("data/offset.txt").read())')
    for offset in (7, 8):
        grader = grader_of(course(files={"own/shift.py": draws, "data/offset.txt": str(offset)}))
        assert grader.code["shift"].suite.cases == [{"x": offset}]


@pytest.mark.parametrize(
    ("listed", "files", "message"),
    [
        ("week.toml", {}, "would give week.toml to every student"),
        ("own", {}, "declares exercises"),
        ("data", {"data/old.seed": "1"}, "graded cases"),
        ("data", {"data/marks/journal/exercises": ""}, "data/marks .* a class's marks"),
        ("list.csv", {}, "would give list.csv"),
        (".", {}, "whole folder"),
        ("../outside.txt", {}, "outside the assignment's folder"),
        ("out", {}, "out is a link out of"),
        ("to_roster", {}, "would give list.csv"),
        ("dta", {}, "Did you mean 'data'"),
        ("data\\\\offset.txt", {}, "backslash"),
        ("random.py", {"random.py": ""}, "hide the library random"),
        ("bad.py", {"bad.py": "\ndef f(:"}, "bad.py, line 2"),
    ],
)
def test_files_that_would_leak_or_fail_are_refused(course, listed, files, message):
    settings = f'files = ["utils.py", "{listed}"]\nroster = "list.csv"'
    path = course(settings, {"list.csv": "id\n", "../outside.txt": "", **files})
    (path.parent / "out").symlink_to("../outside.txt")
    (path.parent / "to_roster").symlink_to("list.csv")
    with pytest.raises(CannotRun, match=f"line 3: .*{message}"):
        assignment_file.load(path)


def test_a_solution_may_not_come_from_a_listed_module(course):
    exercise = re.sub(r"def shift.*?\n\n", "", EXERCISE, flags=re.S).replace("=shift", "=double")
    with pytest.raises(CannotRun, match="would give utils.py"):
        assignment_file.load(course(files={"own/shift.py": exercise}))


def test_memory_and_time_can_be_raised(course, sandbox):
    def doing(statement):
        return "import numpy as np\n" + RIGHT.replace("    return", f"    {statement}\n    return")

    usual = grader_of(course())
    raised = grader_of(course('files = ["utils.py", "data"]\nmemory = "2 GB"\nseconds = 3'))
    large = doing("np.zeros(1500 * 2**20, 'u1')")
    assert "more than 1024 MB" in mark(usual, sandbox, large).message
    assert mark(raised, sandbox, large).status == "correct"
    assert "more than 2048 MB" in mark(raised, sandbox, large.replace("1500", "2500")).message
    slow = "import time\ndef load():\n    end = time.process_time() + 2.4\n"
    slow += "    while time.process_time() < end: pass\n    return 7\nN = load()\n"
    finder = Finder(read(Submission("", {"w.py": f"{slow}def shift(x): return 2*x + N".encode()})))
    code = raised.code["shift"]
    task = code.task(finder.find("shift").plans[0])
    assert code.evaluate(task, sandbox, [0])[0][0].right
    assert (task.seconds, task.limits.loading_seconds) == (3, 10.5)


@pytest.mark.parametrize(
    "setting", ["memory = 4", 'memory = "lots"', "seconds = 0", "seconds = nan"]
)
def test_a_limit_that_is_no_raise_is_refused(course, setting):
    with pytest.raises(CannotRun, match="line 3: .* must be from"):
        assignment_file.load(course(setting))


def test_a_scripts_path_leads_no_link_out_of_its_folder(course, tmp_path):
    (own := tmp_path / "jobs/own").mkdir(parents=True)
    with closing(new_course_copy("none")) as copy:
        copy.hold(assignment_file.load(course()).files)
        for script in ("../beside/work.py", f"{tmp_path}/jobs/work.py", "utils.py/work.py"):
            copy.link_into(own, script)
    assert os.listdir(own.parent) == ["own"]
