"""An assignment named twice is refused, since only one of them could be used."""

import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from lemmata.checker.cli.app import app


def commands_with_an_assignment(group=app):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from (f"{name} {each}" for each in commands_with_an_assignment(command))
        elif any("--assignment" in parameter.opts for parameter in command.params):
            yield name


@pytest.mark.parametrize("command", list(commands_with_an_assignment()))
def test_every_command_refuses_two_assignments(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = CliRunner().invoke(app, f"{command} --assignment a.toml --assignment=b.toml")
    assert run.exit_code == 2
    assert "--assignment is given more than once ('a.toml', 'b.toml')" in run.stderr
    assert not list(tmp_path.iterdir())


def test_the_pytest_plugin_refuses_two_assignments(tmp_path):
    twice = ["--lemmata-assignment=a.toml", "--lemmata-assignment=b.toml"]
    command = [sys.executable, "-m", "pytest", *twice]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == pytest.ExitCode.USAGE_ERROR
    assert "more than once ('a.toml', 'b.toml')" in run.stderr
