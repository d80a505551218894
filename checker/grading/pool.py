"""Forked workers that may die: the cost is a retry, and none outlives the main process."""

import ctypes
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NoReturn, TypeVar

from lemmata.checker.errors import CannotRun
from lemmata.checker.installation import CAN_FORK

T = TypeVar("T")
R = TypeVar("R")
Worker = AbstractContextManager[Callable[[T], R]]

MOST_TRIES = 3
PATIENCE = 5  # seconds for a worker to close its sandbox
PR_SET_PDEATHSIG = 1


class _Dismissed(BaseException):
    """Not an Exception, or grading would take it for a fault and carry on."""


def in_workers(
    start: Callable[[int], Worker[T, R]], items: Sequence[T], workers: int, lost: Callable[[T], R]
) -> Iterator[R]:
    """Each item's result, as it comes. `lost` answers for an item that keeps killing workers.

    `start(n)` is called here before the nth fork, which enters it to get the function to apply.
    """
    waiting = deque((index, 1) for index in range(len(items)))
    busy: dict[Connection, tuple[int, int]] = {}
    processes: dict[Connection, BaseProcess] = {}

    def assign(channel: Connection) -> None:
        busy[channel] = waiting.popleft()
        with suppress(OSError):  # it has died, as the next read will show
            channel.send(busy[channel][0])

    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                ours, theirs = multiprocessing.Pipe()
                worker = multiprocessing.get_context("fork").Process(
                    target=_serve, args=(start(len(processes)), items, theirs, os.getpid())
                )
                worker.start()
                processes[ours] = worker
                theirs.close()
                assign(ours)
            ready = wait(list(busy))
            for channel in [each for each in busy if each in ready]:
                index, tries = busy.pop(channel)
                try:
                    result, error = channel.recv()
                except (EOFError, OSError):
                    if tries < MOST_TRIES:
                        waiting.append((index, tries + 1))
                    else:
                        yield lost(items[index])
                    continue
                if error:
                    raise error
                if waiting:
                    assign(channel)
                yield result
    finally:
        for process in processes.values():
            process.terminate()
        for channel, process in processes.items():
            process.join(PATIENCE)
            process.kill()
            process.join()
            channel.close()


def spread(function: Callable[[T], R], items: Sequence[T], workers: int, share: int) -> list[R]:
    """For quick jobs, in any order. `share` of them are worth a worker's while."""
    shares = [items[start : start + share] for start in range(0, len(items), share)]
    if min(workers, len(items) // share) < 2 or not CAN_FORK:
        return list(map(function, items))

    def lost(_: Sequence[T]) -> list[R]:
        raise CannotRun("Something keeps killing the workers. Try again with --workers 1.")

    done = in_workers(
        lambda _: nullcontext(lambda s: list(map(function, s))), shares, workers, lost
    )
    return [result for results in done for result in results]


def _serve(worker: Worker[T, R], items: Sequence[T], channel: Connection, parent: int) -> None:
    def dismiss(*_: Any) -> NoReturn:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise _Dismissed

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process winds us down
    with suppress(_Dismissed):
        signal.signal(signal.SIGTERM, dismiss)
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
        try:
            with worker as function:
                while os.getppid() == parent:  # it may have died before we asked to be told
                    channel.send((function(items[channel.recv()]), None))
        except Exception as error:
            with suppress(OSError):
                channel.send((None, error))
