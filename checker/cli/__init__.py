"""The `lemmata` command. Each subcommand imports what it needs when it runs, to start quickly."""

import io
import os
import sys

import typer

from lemmata.checker.cli.audit import audit
from lemmata.checker.cli.browse import hint, list_exercises, show
from lemmata.checker.cli.check import check
from lemmata.checker.cli.demo import demo
from lemmata.checker.cli.export import export
from lemmata.checker.cli.grade import grade
from lemmata.checker.cli.serve import serve
from lemmata.checker.cli.start import handout, start
from lemmata.checker.cli.verify import verify

app = typer.Typer(
    help="A verified reference and exercise checker for the mathematics of machine learning.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command("list")(list_exercises)
app.command()(show)
app.command()(start)
app.command()(check)
app.command()(hint)
app.command()(grade)
app.command()(demo)
app.command()(serve)
app.command()(audit)
app.command()(verify)
export.command()(handout)
app.add_typer(export, name="export")


def main() -> None:
    # One process a core is faster than BLAS's threads. NumPy reads these as it loads.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows has no ✓
    app()
