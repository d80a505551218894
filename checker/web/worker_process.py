"""A process that runs methods of `Bench` on request. It never outlives the server."""

import multiprocessing
import os
import signal
import sys
import traceback
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import Any

from lemmata.checker.errors import CannotRun
from lemmata.checker.web.config import Setup
from lemmata.checker.workers import CAN_FORK

PATIENCE = 3  # seconds for a worker to close its sandbox


class WorkerFailed(Exception):
    """A fault of ours, or a job that outran its time."""


class Worker:
    """One process, started when first needed and again should it die. Its methods block."""

    def __init__(self, setup: Setup, niceness: int) -> None:
        self._arguments = setup, niceness
        self._process: Any = None
        self._closed = False

    def _start(self) -> None:
        # Never a fork of the server, which has threads and holds every student's work.
        context: Any = multiprocessing.get_context("forkserver" if CAN_FORK else "spawn")
        context.set_forkserver_preload(["lemmata.checker.web.jobs.jobs"])
        os.environ["PYTHONSAFEPATH"] = "1"  # or a `random.py` in this folder would be imported
        self._channel, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs, *self._arguments), daemon=True)
            process.start()
        self._process = process
        self._channel.recv()  # starting up is no part of any job's time

    def call(self, method: str, arguments: tuple[Any, ...], seconds: float | None) -> Any:
        if self._closed:
            raise WorkerFailed("the server is stopping")
        try:
            if not self._process or not self._process.is_alive():
                self._start()
            self._channel.send((method, arguments))
            if not self._channel.poll(seconds):
                raise TimeoutError
            result, error = self._channel.recv()
        except (EOFError, OSError) as problem:
            if self._process:
                self._process.kill()
                self._process.join()
            raise WorkerFailed(f"a worker stopped ({type(problem).__name__})") from None
        if error:
            raise error
        return result

    def close(self) -> None:
        self._closed = True
        if self._process:
            self._process.terminate()
            self._process.join(PATIENCE)
            self._process.kill()


def _serve(channel: Connection, setup: Setup, niceness: int) -> None:
    from lemmata.checker.web.jobs.jobs import Bench

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server winds us down
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if hasattr(os, "nice"):
        os.nice(niceness)
    with closing(Bench(setup)) as bench, suppress(EOFError, ConnectionError):
        channel.send("ready")
        while True:
            method, arguments = channel.recv()
            reply: tuple[Any, Exception | None]
            try:
                reply = getattr(bench, method)(*arguments), None
            except CannotRun as error:
                reply = None, error
            except Exception as error:
                traceback.print_exc()
                reply = None, WorkerFailed(type(error).__name__)
            channel.send(reply)
