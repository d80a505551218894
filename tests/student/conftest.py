"""Commands run in this process, where the exercises are loaded already."""

import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers import write_files

from lemmata.checker.cli.app import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """In an empty folder, as a student with no history."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / ".data"))
    monkeypatch.setenv("COLUMNS", "200")
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def course(tmp_path):
    files = runpy.run_path(Path(__file__).with_name("private_course.py"))["FILES"]
    return write_files(tmp_path / "course", files) / "week.toml"
