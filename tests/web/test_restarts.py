"""What a course makes of its stored work when it is served again, and something has changed."""

import sys
import sysconfig
import venv
from contextlib import closing

from helpers import write_files
from small_course import DOUBLE, RIGHT, WHY, assignment
from web.served import Server


def serving(folder, settings="", exercises=("double.py",)):
    week = assignment(f'roster = "roster.csv"\n{settings}', exercises)
    files = {"week.toml": week, "roster.csv": "id\nann", "double.py": DOUBLE, "why.py": WHY}
    return closing(Server(write_files(folder, files), "--assignment", "week.toml", "--workers", 1))


def test_feedback_on_an_exercise_that_has_changed_is_given_afresh(tmp_path):
    with serving(tmp_path) as server:
        assert "1 / 1" in server.user("ann").save("double", RIGHT).text
    with serving(tmp_path, "points = { double = 7 }") as server:
        assert "7 / 7" in server.user("ann").feedback("double").text


def test_a_mark_that_waited_for_a_library_is_given_once_it_is_there(tmp_path, monkeypatch):
    venv.create(tmp_path / "venv", symlinks=True)  # with all our libraries, and room for one more
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    ours = sysconfig.get_path("purelib")
    write_files(site, {"ours.pth": f"import site; site.addsitedir({ours!r})"})
    monkeypatch.setattr(sys, "executable", str(tmp_path / "venv/bin/python"))
    with serving(tmp_path / "course") as server:
        ann = server.user("ann")
        ann.save("double", "from adding import add\ndef double(x):\n    return add(x, x)")
        ann.submit()
        assert server.user("(instructor)").grades()["ann"]["total"] == ""
    write_files(site, {"adding.py": "from operator import add"})
    with serving(tmp_path / "course") as server:
        assert server.user("(instructor)").grades()["ann"]["total"] == "1"


def test_dropping_an_exercise_changes_nobodys_work(tmp_path):
    exercises = ("sigmoid", "double.py", "why.py")
    helper = "def twice(x):\n    return 2 * x"
    caller = "from sigmoid import twice\ndef double(x):\n    return twice(x)"
    with serving(tmp_path, "", exercises) as server:
        ann = server.user("ann")
        ann.save("sigmoid", helper, wait=False)
        ann.save("double", caller, wait=False)
        ann.submit()
    with serving(tmp_path, 'drop = ["sigmoid"]', exercises) as server:
        ann, instructor = server.user("ann"), server.user("(instructor)")
        assert "Unsubmitted work" not in instructor.get("/class/manage").text
        assert ann.submit().url.path == "/submission/1"
        assert "Right on all" in ann.save("double", f"{caller}  # tidied").text
        assert "1 exercise not started" in ann.get("/").text
        assert ann.submit().url.path == "/submission/2"
        assert instructor.grades()["ann"]["total"] == "1"
