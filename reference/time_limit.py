"""Stops our own code, or an author's, if it would run for ever."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial


class OutOfTime(BaseException):
    """Not an Exception, or Hypothesis would run the endless case again to shrink it."""


# Every way in which faulty code can end, short of taking the interpreter with it.
FAULTS = (Exception, SystemExit, OutOfTime)


@contextmanager
def cpu_limit(seconds: float) -> Iterator[Callable[[], object]]:
    """Raise OutOfTime after this much CPU time. Gives a function that starts the count again.

    There is no limit on Windows, which has no such timer, or outside the main thread.
    """
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield lambda: None
        return

    def stop(*_: object) -> None:
        raise OutOfTime(f"still running after {seconds:g} s of CPU time")

    previous = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield partial(signal.setitimer, signal.ITIMER_PROF, seconds)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
