"""`lemmata list` and `lemmata show`: browse the bank."""

from itertools import groupby
from typing import Annotated

import typer

from lemmata.checker.cli.common import console, reporting_failure


def list_exercises(
    json: Annotated[bool, typer.Option("--json", help="Print them as JSON.")] = False,
) -> None:
    """List the exercises in the bank."""
    import msgspec

    from lemmata.checker.catalogue import listings

    everything = listings()
    if json:
        typer.echo(msgspec.json.format(msgspec.json.encode(everything)))
        return
    width = max(len(each.id) for each in everything)
    for topic, group in groupby(everything, lambda each: each.topic):
        typer.secho(topic, bold=True)
        for each in group:
            typer.echo(f"  {each.id:<{width}}  {each.kind:<10}  {each.level:<7}  {each.title}")
    typer.echo("\n`lemmata show ID` prints an exercise.")


def show(exercise: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Print an exercise's statement."""
    from lemmata.checker.assignment import from_bank
    from lemmata.checker.grading.grader import describe
    from lemmata.reports.terminal import show_statement

    with reporting_failure():
        show_statement(console(), describe(from_bank([exercise], "").entries[0].exercise))
