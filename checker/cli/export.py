"""`lemmata export`: an assignment in the form that a class or a platform needs."""

from pathlib import Path
from typing import Annotated

import typer

from lemmata.checker.cli.common import reporting_failure

export = typer.Typer(
    help="Write an assignment out for a class or a platform.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@export.command()
def gradescope(
    assignment: Annotated[Path, typer.Option(metavar="FILE", help="The assignment file.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The zip to write, or a folder for it.")
    ] = Path("autograder.zip"),
    library: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another package that students may import."),
    ] = None,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Show marks and answers at once, as for practice.")
    ] = False,
    memory: Annotated[
        int, typer.Option(min=768, metavar="MB", help="The memory that you chose in Gradescope.")
    ] = 768,
    minutes: Annotated[
        int, typer.Option(min=2, metavar="N", help="The time-out that you chose in Gradescope.")
    ] = 10,
) -> None:
    """Write an autograder to upload to Gradescope. It holds the solutions: keep it private."""
    from lemmata.checker.gradescope.bundle import write_zip
    from lemmata.reports.text import marks, visible

    file = out if out.suffix == ".zip" else out / "autograder.zip"
    with reporting_failure():
        points = write_zip(assignment, file, library or [], reveal, memory, minutes)
    typer.echo(
        visible(f"Upload {file} to Gradescope, and set the autograder's points to {marks(points)}.")
        + "\nIt holds the solutions and the graded cases, so keep it from students."
    )
