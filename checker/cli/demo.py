"""`lemmata demo`: grade the example class."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from lemmata.checker.cli.common import reporting_failure
from lemmata.checker.cli.grade import grade

# Beside `checker` both in a checkout, whose links this resolves, and in an installed copy.
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def demo(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", file_okay=False, help="Where to put everything.")
    ] = Path("lemmata-demo"),
) -> None:
    """Copy an invented class of 20 into a folder, and grade it."""
    with reporting_failure():
        # What is there already may have been edited, to see what happens.
        if not (folder / "class").exists():
            litter = shutil.ignore_patterns("__pycache__")
            shutil.copytree(EXAMPLES / "class", folder / "class", ignore=litter)
        if not (folder / "assignment.toml").exists():
            shutil.copy(EXAMPLES / "assignment.toml", folder)
    from lemmata.checker.sandbox.runner import can_confine

    confined = can_confine()
    if not confined:
        typer.echo("This system has no sandbox, so the example class runs without one.", err=True)
    grade(folder / "class", folder / "assignment.toml", folder / "marks", sandbox=confined)
