"""A run does only what is left to do, however the last one ended."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import write_files
from small_course import ANSWER, DOUBLE, RIGHT, WRONG, assignment, grade, rows, set_up, totals

from lemmata.checker.errors import CannotRun
from lemmata.checker.grading import digests
from lemmata.checker.grading.grader import Grader
from lemmata.checker.runs import output
from lemmata.checker.runs.class_run import grade_class

BOTH = ("double.py", "why.py")
CLASS = {"class/ann/a.py": RIGHT, "class/bo/a.py": WRONG, "class/cy/a.py": RIGHT}


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    folder = set_up(tmp_path_factory.mktemp("course"), CLASS, exercises=BOTH)
    assert grade(folder).graded == 3
    return folder


@pytest.fixture
def course(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "moved")


@pytest.fixture
def gradings(monkeypatch):
    """The exercise of each grading done from now on."""
    done, grade_submission = [], Grader.grade

    def counted(*arguments, **options):
        student = grade_submission(*arguments, **options)
        done.extend(result.id for result in student.exercises)
        return student

    monkeypatch.setattr(Grader, "grade", counted)
    return done


def pages(folder):
    return {page.name: page.stat().st_ino for page in (folder / "out" / "students").iterdir()}


def test_only_changed_work_is_graded_and_falls_come_first(course, gradings):
    before = pages(course)
    assert (grade(course).graded, pages(course)) == (0, before)
    write_files(course, {"class/bo/a.py": RIGHT, "class/cy/a.py": WRONG})
    moves = grade(course).results.moves
    assert [(m.id, m.before, m.after, m.fell) for m in moves] == [
        ("cy", 1, 0, True),
        ("bo", 0, 1, False),
    ]
    assert len(gradings) == 4
    assert [name for name, file in pages(course).items() if file == before[name]] == ["ann.html"]


def test_only_a_changed_exercise_is_graded(course, gradings):
    write_files(course, {"double.py": DOUBLE.replace("Double x.", "Return twice x.")})
    grade(course)
    assert gradings == ["double"] * 3
    write_files(course, {"a.toml": assignment('drop = ["why"]\ngive = ["double"]', BOTH)})
    assert (grade(course).graded, totals(course)) == (0, {"ann": 1, "bo": 1, "cy": 1})


def test_another_checker_or_a_damaged_entry_is_graded_again(course, monkeypatch):
    next((course / "out" / "journal").glob("*.graded")).write_bytes(b"\x83\xa6for")
    assert grade(course).graded == 1
    monkeypatch.setattr(digests, "of_checker", lambda: "later")
    assert grade(course).graded == 3


def test_our_fault_and_a_missing_library_are_tried_again(course, monkeypatch):
    lacking = "from no_such_library import add\ndef double(x):\n    return add(x, x)\n"
    write_files(course, {"class/ann/a.py": lacking, "class/bo/a.py": RIGHT})
    with monkeypatch.context() as patch:
        patch.setattr(Grader, "grade", lambda *_, **__: 1 / 0)
        grade(course)
    assert [row["total"] for row in rows(course / "out" / "grades.csv")] == ["", "", "1"]
    assert (grade(course).graded, grade(course).graded) == (2, 1)
    assert [row["total"] for row in rows(course / "out" / "grades.csv")] == ["", "1", "1"]


def test_one_student_is_regraded_alone(course):
    write_files(course, {"class/ann/a.py": WRONG, "class/bo/a.py": RIGHT})
    assert grade(course, students=["BO"]).graded == 1
    assert totals(course) == {"ann": 1, "bo": 1, "cy": 1}
    with pytest.raises(CannotRun, match="Did you mean 'ann'"):
        grade(course, students=["anne"])
    write_files(course, {"a.toml": assignment("points = { why = 5 }", BOTH)})
    with pytest.raises(CannotRun, match="without --student"):
        grade(course, students=["bo"])


def test_a_leavers_page_goes_and_other_peoples_files_stay(course):
    folder = course / "out" / "students"
    shutil.copy(folder / "cy.html", folder / "cy copy.html")
    write_files(course / "out", {"students/mine.html": "mine", "grades.csv": "edited"})
    shutil.rmtree(course / "class" / "cy")
    grade(course)
    assert sorted(pages(course)) == ["ann.html", "bo.html", "cy copy.html", "mine.html"]
    assert [file.read_text() for file in (course / "out" / "kept").iterdir()] == ["edited"]
    write_files(course, {"class/mine/answers.ini": ANSWER})
    with pytest.raises(CannotRun, match="mine.html, which Lemmata did not write"):
        grade(course)
    assert (folder / "mine.html").read_text() == "mine"


def test_two_runs_never_share_a_folder(course):
    with output.locked(course / "out"), pytest.raises(CannotRun, match="Another run"):
        grade(course)


def test_a_full_disk_at_any_write_loses_nothing(course, monkeypatch):
    write_files(course, {"out/marking.csv": "id,exercise,mark\nann,double,0.5\n"})
    replace, room = Path.replace, [0]

    def fill_up(draft, path):
        room[0] -= 1
        if room[0] < 0:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", fill_up)
    for attempt in range(40):
        room[0] = attempt
        try:
            run = grade(course)
            break
        except OSError:
            assert totals(course)["ann"] in (1, 0.5)
    assert attempt > 3
    assert [(move.id, move.after) for move in run.results.moves] == [("ann", 0.5)]
    assert not list((course / "out").rglob("*.part"))
    assert len(list((course / "out" / "kept").iterdir())) == 1  # the marker's own sheet


def test_a_submission_that_kills_every_worker_leaves_only_its_own_marks_open(tmp_path, monkeypatch):
    def deadly(grader, submission, *more, usual=Grader.grade):
        if submission.id == "s01":
            os.kill(os.getpid(), signal.SIGKILL)
        return usual(grader, submission, *more)

    monkeypatch.setattr(Grader, "grade", deadly)
    set_up(tmp_path, {f"class/s{n:02}/a.py": RIGHT for n in range(40)}, exercises=BOTH[:1])
    students = grade_class(tmp_path / "class", tmp_path / "a.toml", tmp_path / "out", 2)[0].students
    assert [each.exercises[0].status for each in students] == ["correct", "review"] + [
        "correct"
    ] * 38


PAUSE_MIDWAY = """
import signal, sys
from pathlib import Path
from lemmata.checker.grading import digests
from lemmata.checker.runs.class_run import grade_class

def pause(done, total):
    if done == total - 1:
        print(flush=True)
        signal.pause()

digests.of_checker = lambda: sys.argv[1]  # the source may be edited while the tests run
signal.signal(signal.SIGINT, signal.default_int_handler)
grade_class(Path("class"), Path("a.toml"), Path("out"), 2, on_progress=pause)
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def descendants(pid):
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
        except OSError:
            continue
    found = [pid]
    for parent in found:
        found += [child for child in parents if parents[child] == parent]
    return found[1:]


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_nothing_running_and_carries_on(course, ending):
    endless = "import time\ndef double(x):\n    time.sleep(999)\n"
    files = {f"class/s{n}/a.py": RIGHT for n in range(8)} | {"class/s0/a.py": endless}
    write_files(course, files | {"a.toml": assignment()})
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    command = [sys.executable, "-c", PAUSE_MIDWAY, digests.of_checker()]
    with subprocess.Popen(command, cwd=course, **streams) as main:
        try:
            assert main.stdout.readline()
            others = descendants(main.pid)
        finally:
            main.send_signal(ending)
    assert len(others) >= 4  # two workers, each with its interpreter
    give_up = time.monotonic() + 60
    while any(map(is_running, others)):
        assert time.monotonic() < give_up, "still running"
        time.sleep(0.02)
    write_files(course, {"class/s0/a.py": RIGHT})
    assert grade(course).graded <= 2
    assert sum(totals(course).values()) == 10
