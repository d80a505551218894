"""The options that write files for a CI service."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lemmata.checker.cli.common import FILE

if TYPE_CHECKING:
    from lemmata.reports.record import Results
    from lemmata.reports.summary.own_work import Feedback

INPUTS = (".py", ".ipynb", ".ini", ".toml", ".seed", ".csv", ".zip", ".json", ".html")


def _spare_inputs(_: click.Context, __: click.Parameter, file: Path | None) -> Path | None:
    """`check --junit work.py` is an easy slip, and must not cost the work."""
    if file and file.suffix.lower() in INPUTS:
        raise click.BadParameter(f"{file} would be overwritten. Name a .xml or .md file.")
    return file


junit_option = click.option(
    "--junit", type=FILE, callback=_spare_inputs, help="Write JUnit XML here."
)
summary_option = click.option(
    "--summary", type=FILE, callback=_spare_inputs, help="Write a Markdown summary here."
)


def write_for_ci(run: "Results | Feedback", junit: Path | None, summary: Path | None) -> None:
    if junit or summary:
        from lemmata.reports.exports.ci import as_junit, as_summary

        if junit:
            write_report(junit, as_junit(run))
        if summary:
            write_report(summary, as_summary(run))


def write_report(file: Path, content: bytes) -> None:
    """In place, since the service may hold the file open. A step's commands share its summary."""
    file.parent.mkdir(parents=True, exist_ok=True)
    shared = file == Path(os.environ.get("GITHUB_STEP_SUMMARY", ""))
    with file.open("ab" if shared else "wb") as opened:
        opened.write(content)
