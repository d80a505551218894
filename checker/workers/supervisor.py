"""Looks after a worker process: starts it, sends it jobs, replaces it if it dies, and stops it."""

import signal
import traceback
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cache, partial
from multiprocessing.connection import Connection
from typing import Any, Generic, NoReturn, TypeVar

from lemmata.checker.workers.launchers import Launched, Launcher

State = TypeVar("State")
R = TypeVar("R")

MOST_TRIES = 3  # for a job whose worker keeps dying
STOPPING_SECONDS = 5  # for a worker to close its state before it is killed


class WorkerFailed(ChildProcessError):
    """A job has no result: its worker died, or it ran out of time."""


class _Stopped(BaseException):
    """Ends a worker. It is not an Exception, which grading would take for a fault and carry on."""


class Worker(Generic[State]):
    """One process that runs one job at a time. It starts when first needed, and after a death.

    The process enters `open_state()` once, to get what its jobs share, such as a sandbox. A job is
    a picklable function of that state. With `idle_seconds`, a process left that long with no job
    ends by itself.
    """

    def __init__(
        self,
        launch: Launcher,
        open_state: Callable[[], AbstractContextManager[State]],
        idle_seconds: float | None = None,
    ) -> None:
        self._launch = partial(launch, partial(_serve, open_state, idle_seconds))
        self._launched: Launched | None = None
        self._closed = False

    def call(self, job: Callable[[State], R], seconds: float | None = None) -> R:
        """Runs a job and waits for its result. Raises what the job raised, or WorkerFailed."""
        if seconds is not None and not self._is_running():
            self.call(_do_nothing)  # so that starting up is no part of the job's time
        self.send(job)
        result: R = self.receive(seconds)
        return result

    def send(self, job: Callable[[State], object]) -> Connection:
        """Starts a job. Returns a channel that becomes readable when `receive` need not wait."""
        if self._closed:
            raise WorkerFailed("the worker has been stopped")
        if not self._launched or not self._is_running():
            self._launched = self._launch()
        _, channel = self._launched
        with suppress(OSError):  # it has died, as `receive` will report
            channel.send(job)
        return channel

    def receive(self, seconds: float | None = None) -> Any:
        """Waits for the result of the job last sent. Kills the process if time runs out."""
        assert self._launched
        process, channel = self._launched
        try:
            if not channel.poll(seconds):
                raise TimeoutError
            result, error = channel.recv()
        except (EOFError, OSError) as problem:
            process.kill()
            process.join()
            raise WorkerFailed(f"a worker stopped ({type(problem).__name__})") from None
        if error:
            raise error
        return result

    def _is_running(self) -> bool:
        return bool(self._launched and self._launched[0].is_alive())

    @staticmethod
    def close_all(workers: Sequence["Worker[Any]"]) -> None:
        """Stops workers for good, even in the middle of a job, and waits until they have ended."""
        for worker in workers:
            worker._closed = True
        processes = [worker._launched[0] for worker in workers if worker._launched]
        for process in processes:
            process.terminate()
        for process in processes:
            process.join(STOPPING_SECONDS)
            process.kill()
            process.join()


def _do_nothing(_: object) -> None:
    pass


def _stop(*_: object) -> NoReturn:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise _Stopped


def _serve(
    open_state: Callable[[], AbstractContextManager[Any]],
    idle_seconds: float | None,
    channel: Connection,
) -> None:
    """The worker's side: answers each job with its result or its exception."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C, the parent stops its workers
    with suppress(_Stopped, EOFError, ConnectionError), ExitStack() as stack:
        signal.signal(signal.SIGTERM, _stop)
        stack.callback(signal.signal, signal.SIGTERM, signal.SIG_IGN)  # it is ending already
        # Opened as part of the first job, so that a failure reaches the caller.
        state = cache(lambda: stack.enter_context(open_state()))
        while channel.poll(idle_seconds):
            job = channel.recv()
            try:
                result = job(state())
            except Exception as error:
                error.add_note(f"In the worker:\n{traceback.format_exc()}")
                channel.send((None, error))
            else:
                channel.send((result, None))
