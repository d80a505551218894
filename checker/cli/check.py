"""`lemmata check`: feedback on one's own work."""

from pathlib import Path
from typing import Annotated

import typer

from lemmata.checker.cli.common import OptionalAssignment, console, reporting_failure


def check(
    path: Annotated[
        Path, typer.Argument(metavar="[PATH]", help="A script, notebook, answers.ini or folder.")
    ] = Path(),
    assignment: OptionalAssignment = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Write a report here.")
    ] = None,
) -> None:
    """Check your own work: the assignment's exercises, or else those that it attempts.

    Exits 0 if all are correct, 1 if not, and 2 if it could not run.
    """
    with reporting_failure():
        from lemmata.checker.own_work import check_own_work

        results = check_own_work(path, assignment)

        from lemmata.reports.terminal import show_feedback

        show_feedback(console(), results, results.students[0])
        if out:
            from lemmata.checker.grading import output

            output.claim(out)
            output.write(out, results, alone=True)
            typer.echo(f"The report is at {out / 'index.html'}")
    raise typer.Exit(any(each.status != "correct" for each in results.students[0].exercises))
