"""An assignment's `files`, `seconds` and `memory`."""

from pathlib import Path

import pytest

from lemmata.checker.assignment import assignment_file
from lemmata.checker.grading.code.case_store import CaseStore
from lemmata.checker.grading.description import GraderDescription
from lemmata.checker.grading.grader import Grader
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


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def course(tmp_path):
    """Writes a course with any further settings and files, and gives its assignment file."""

    def written(settings='files = ["utils.py", "data"]', files=None):
        toml = f'title = "Week"\nexercises = ["own/shift.py"]\n{settings}\n'
        usual = {"utils.py": UTILS, "data/offset.txt": "7", "own/shift.py": EXERCISE}
        write(tmp_path / "course", {"week.toml": toml, **usual, **(files or {})})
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
