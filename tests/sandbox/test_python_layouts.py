"""Pythons that are reached through links, or that keep their libraries in unusual places."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import msgspec
import pytest
from helpers import ROOT, write_files

from lemmata.checker.sandbox.interpreters import JAIL, LANDLOCK

REAL_PREFIX = Path(sys.base_prefix).resolve()
# Prints the message for a right function that first runs a statement.
GRADER = """
import sys
from contextlib import closing
from helpers import code_grader
from lemmata.checker.audit.code import graded
from lemmata.checker.sandbox import runner

method, *statements = sys.argv[1:]
runner._methods = lambda confinement: [method]
source = "import numpy as np\\ndef sigmoid(z):\\n    {}\\n    return 1 / (1 + np.exp(-z))\\n"
with closing(runner.Sandbox("where possible")) as sandbox:
    for statement in statements:
        result = graded(code_grader("sigmoid"), sandbox, source.format(statement))
        print("correct" if result.score == 1 else repr(result.message))
"""
LATE_IMPORTS = "import collections.abc, decimal, json, zlib; 'é'.encode('cp1252')"


@pytest.fixture(params=[LANDLOCK, JAIL, "none"])
def method(request):
    if request.param == JAIL and os.geteuid():
        pytest.skip("only root can confine without Landlock")
    return request.param


def outcomes(method, *statements, python=sys.executable, first="", **variables):
    command = [python, "-c", first + GRADER, method, *statements]
    environment = os.environ | {"PYTHONPATH": f"{ROOT}/tests"} | variables
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.splitlines()


def new_environment(folder, prefix):
    """The `python` of a virtual environment of the Python at `prefix`, and its site-packages."""
    name = f"python{sysconfig.get_python_version()}"
    write_files(folder, {"pyvenv.cfg": f"home = {prefix}/bin\n"})
    for part in ("bin", f"lib/{name}"):
        (folder / part).mkdir(parents=True)
    (folder / "bin/python").symlink_to(prefix / "bin" / name)
    return folder / "bin/python", folder / "lib" / name / "site-packages"


def test_a_prefix_that_is_a_link_while_the_path_is_not(method, tmp_path):
    """Homebrew's `sitecustomize` rewrites the prefix to a link that outlasts upgrades."""
    (link := tmp_path / "opt").symlink_to(REAL_PREFIX)
    brew = f"import sys; sys.base_prefix = sys.base_exec_prefix = {str(link)!r}\n"
    brew += "sys.modules.pop('sysconfig', None)"
    assert outcomes(method, LATE_IMPORTS, first=brew) == ["correct"]


def test_a_python_that_is_started_through_a_link(method, tmp_path):
    (link := tmp_path / "current").symlink_to(REAL_PREFIX)
    python, packages = new_environment(tmp_path / "venv", link)
    packages.symlink_to(sysconfig.get_path("purelib"))
    assert outcomes(method, LATE_IMPORTS, python=python) == ["correct"]


def test_a_package_whose_files_are_links_is_readable_and_its_neighbours_are_not(tmp_path):
    python, packages = new_environment(tmp_path / "venv", REAL_PREFIX)
    (packages / "tool").mkdir(parents=True)
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        (packages / library.name).symlink_to(library)
    store = write_files(tmp_path / "store", {"tool/__init__.py": "one = 1", "marks.csv": ""})
    (packages / "tool/__init__.py").symlink_to(store / "tool/__init__.py")
    neighbour = f"open({str(store / 'marks.csv')!r})"
    used, read = outcomes(LANDLOCK, "from tool import one", neighbour, python=python)
    assert used == "correct" and "PermissionError" in read


def test_shared_libraries_are_readable_wherever_the_loader_looks_and_nothing_else_is(tmp_path):
    write_files(tmp_path, {"week.solutions.py": "", "notes-linux-lab.txt": ""})
    shutil.copy(msgspec._core.__file__, tmp_path / "libelsewhere.so.1")
    loads = "import ctypes; ctypes.CDLL('libelsewhere.so.1')"
    reads = [f"open({str(file)!r})" for file in tmp_path.glob("*n*")]
    loaded, *read = outcomes(LANDLOCK, loads, *reads, LD_LIBRARY_PATH=str(tmp_path))
    assert loaded == "correct"
    assert ["PermissionError" in message for message in read] == [True, True]
