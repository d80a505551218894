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


def _refuse_inputs(_: click.Context, __: click.Parameter, file: Path | None) -> Path | None:
    """Refuses to write over a file that may be work, as in the slip `check --junit work.py`."""
    if file and file.suffix.lower() in INPUTS:
        raise click.BadParameter(f"{file} would be overwritten. Name a .xml or .md file.")
    return file


junit_option = click.option(
    "--junit", type=FILE, callback=_refuse_inputs, help="Write JUnit XML here."
)
summary_option = click.option(
    "--summary", type=FILE, callback=_refuse_inputs, help="Write a Markdown summary here."
)


def write_own_work(feedback: "Feedback", junit: Path | None, summary: Path | None) -> None:
    """Writes whichever of the two files `lemmata check` was asked for."""
    from lemmata.reports.exports.job_summary import own_work_summary
    from lemmata.reports.exports.junit import junit_xml, own_work_cases
    from lemmata.reports.terminal.plain_feedback import feedback_texts

    title, details = feedback.results.title, feedback_texts(feedback)
    if junit:
        write_report(junit, junit_xml(title, {title: own_work_cases(feedback, details)}))
    if summary:
        write_report(summary, own_work_summary(feedback, details))


def write_class(results: "Results", junit: Path | None, summary: Path | None) -> None:
    """Writes whichever of the two files `lemmata grade` was asked for."""
    from lemmata.reports.exports.job_summary import class_summary
    from lemmata.reports.exports.junit import class_junit
    from lemmata.reports.terminal.class_results import show_class
    from lemmata.reports.terminal.plain_feedback import captured

    if junit:
        write_report(junit, class_junit(results))
    if summary:
        write_report(summary, class_summary(results, captured(show_class, results)))


def write_report(file: Path, content: bytes) -> None:
    """Writes a file in place, since the CI service may hold it open.

    GitHub's step summary is appended to, since all the commands of a step share it.
    """
    file.parent.mkdir(parents=True, exist_ok=True)
    shared = file == Path(os.environ.get("GITHUB_STEP_SUMMARY", ""))
    with file.open("ab" if shared else "wb") as opened:
        opened.write(content)
