"""`lemmata demo`: grade the example class."""

import shutil
from pathlib import Path

import click

from lemmata.checker.cli.common import FOLDER, reporting_failure
from lemmata.checker.cli.grade import grade

# Beside `checker` both in a checkout, whose links this resolves, and in an installed copy.
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@click.command()
@click.argument("folder", type=FOLDER, default="lemmata-demo", metavar="[DIR]")
@click.pass_context
def demo(context: click.Context, folder: Path) -> None:
    """Copy an invented class of 20 into a folder, and grade it.

    DIR is lemmata-demo, unless you name another.
    """
    with reporting_failure():
        # What is there already may have been edited, to see what happens.
        if not (folder / "class").exists():
            caches = shutil.ignore_patterns("__pycache__")
            shutil.copytree(EXAMPLES / "class", folder / "class", ignore=caches)
        if not (folder / "assignment.toml").exists():
            shutil.copy(EXAMPLES / "assignment.toml", folder)
    from lemmata.checker.sandbox.runner import can_confine

    confined = can_confine()
    if not confined:
        click.echo("This system has no sandbox, so the example class runs without one.", err=True)
    context.invoke(
        grade,
        submissions=folder / "class",
        assignment=folder / "assignment.toml",
        out=folder / "marks",
        sandbox=confined,
    )
