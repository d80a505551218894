"""The `lemmata` command: readies the process for a short life, then runs `app`."""

import atexit
import gc
import io
import os
import sys


def main() -> None:
    # One process a core is faster than BLAS's threads. NumPy reads these as it loads.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows has no ✓
    gc.set_threshold(200_000)  # importing leaves the collector much to search and nothing to free
    status = None

    @atexit.register  # first, so that it runs after every library's own
    def leave_without_freeing_each_object() -> None:
        if isinstance(status, int):
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
            os._exit(status)

    try:
        _run_in_a_large_frame()
    except SystemExit as end:
        status = end.code
        raise


def _run_in_a_large_frame() -> None:
    """CPython maps its stack in 16 kB blocks, and at the end of one does so again at every call.

    This frame needs a block so large that the rest of it holds every call that follows.
    """
    program = compile("from lemmata.checker.cli.app import app; app()", "<lemmata>", "exec")
    exec(program.replace(co_stacksize=2**15), {})
