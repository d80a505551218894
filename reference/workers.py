"""Runs work across all cores, and stops code that would run for ever."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


class OutOfTime(BaseException):
    """Not an Exception, or Hypothesis would run the endless case again to shrink it."""


# Every way in which faulty code can end, short of taking the interpreter with it.
FAULTS = (Exception, SystemExit, OutOfTime)


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime after this much CPU time. Windows has no such timer, and so no limit."""
    if not hasattr(signal, "setitimer"):
        yield
        return

    def stop(*_: object) -> None:
        raise OutOfTime(f"still running after {seconds:g} s of CPU time")

    previous = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_all_cores(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map`, in worker processes."""
    workers = max(1, min(len(items), cores()))
    # A fork need not import SymPy and Hypothesis again, but is safe only on Linux.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    # Ctrl-C ends the workers at once, and leaves the message to their parent.
    pool = ProcessPoolExecutor(
        workers, context, signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL)
    )
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)
