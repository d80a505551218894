"""`lemmata grade`: mark a class."""

from pathlib import Path
from typing import Annotated

import typer

from lemmata.checker.cli.common import console, reporting_failure


def grade(
    submissions: Annotated[
        Path, typer.Argument(help="A folder or zip with a folder or file for each student.")
    ],
    assignment: Annotated[Path, typer.Option(metavar="FILE", help="The assignment file.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="Write the reports here.")
    ],
    workers: Annotated[
        int | None, typer.Option(min=1, help="How many to grade at once. Default: one a core.")
    ] = None,
    sandbox: Annotated[
        bool, typer.Option(help="Confine the code. Turn it off only for files that you trust.")
    ] = True,
) -> None:
    """Grade a class, and write a report for each student and one for you."""
    from rich.progress import Progress

    from lemmata.checker.grading.run import grade_class
    from lemmata.reports.terminal import show_class

    errors = console(stderr=True)
    # Redrawn by hand: the thread that would do it must not exist when the workers are forked.
    progress = Progress(
        console=errors, auto_refresh=False, transient=True, disable=not errors.is_terminal
    )
    with reporting_failure(), progress:
        task = progress.add_task("Grading")

        def advance(done: int, total: int) -> None:
            if done % (1 + total // 100) == 0:
                progress.update(task, completed=done, total=total, refresh=True)

        results = grade_class(submissions, assignment, out, workers, sandbox, advance)
    show_class(console(), results)
    typer.echo(f"\nThe class report is at {out.absolute() / 'index.html'}")
