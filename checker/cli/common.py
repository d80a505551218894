"""The options, the console and the error handling that the subcommands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lemmata.checker.errors import CannotRun

if TYPE_CHECKING:
    from rich.console import Console

ANY_PATH = click.Path(path_type=Path)
FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False)


def _only_one(_: click.Context, __: click.Parameter, files: tuple[Path, ...]) -> Path | None:
    """Refuses a repeated --assignment, of which Click would silently keep the last."""
    if len(files) > 1:
        named = ", ".join(repr(str(file)) for file in files)
        raise click.UsageError(
            f"--assignment is given more than once ({named}). Run the command once for each."
        )
    return files[0] if files else None


assignment_option = partial(
    click.option,
    "--assignment",
    type=ANY_PATH,
    multiple=True,
    callback=_only_one,
    metavar="FILE",
    help="The assignment file.",
)


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def reporting_failure(*expected: type[Exception]) -> Iterator[None]:
    """Turns "could not run", and any other `expected` error, into a message and exit status 2."""
    caught: tuple[type[Exception], ...] = (CannotRun, OSError, *expected)
    try:
        yield
    except BrokenPipeError:
        raise
    except caught as error:
        from lemmata.reports.markup.text import visible

        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"Cannot use {error.filename}: {error.strerror}."
        click.echo(visible(message), err=True)
        raise SystemExit(2) from None
