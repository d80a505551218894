"""The `lemmata` command. The subcommands are listed in `app`."""

import io
import os
import sys

from lemmata.checker.cli import app


def main() -> None:
    # One process a core is faster than BLAS's threads. NumPy reads these as it loads.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows has no ✓
    app.app()
