"""The `lemmata` command. Each subcommand imports what it needs when it runs, to start quickly."""

import atexit
import gc
import io
import os
import sys

import click

from lemmata.checker.cli.audit import audit
from lemmata.checker.cli.browse import hint, list_exercises, show
from lemmata.checker.cli.check import check
from lemmata.checker.cli.demo import demo
from lemmata.checker.cli.export import export
from lemmata.checker.cli.grade import grade
from lemmata.checker.cli.serve import serve
from lemmata.checker.cli.start import start
from lemmata.checker.cli.verify import verify


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in order of use

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except KeyboardInterrupt:
            raise SystemExit(130) from None  # Click's own status, 1, would mean "not all correct"


app = _Commands(
    "lemmata",
    [list_exercises, show, start, check, hint, grade, demo, serve, audit, verify, export],
    help="A verified reference and exercise checker for the mathematics of machine learning.",
    context_settings={"max_content_width": 100},
)


def main() -> None:
    # One process a core is faster than BLAS's threads. NumPy reads these as it loads.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows has no ✓
    # Importing leaves the collector much to search and nothing to free, and so does exiting.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    _run_in_a_large_frame()


def _run_in_a_large_frame() -> None:
    """CPython maps its stack in 16 kB blocks, and at the end of one does so again at every call.

    This frame needs a block so large that the rest of it holds every call that follows.
    """
    call = compile("app()", "<lemmata>", "eval")
    eval(call.replace(co_stacksize=2**15))
