"""Forked workers that may die: the cost is a retry, and none outlives the main process."""

import ctypes
import gc
import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from itertools import accumulate
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NoReturn, TypeVar

from lemmata.checker.errors import CannotRun
from lemmata.checker.workers import CAN_FORK

T = TypeVar("T")
R = TypeVar("R")
Worker = AbstractContextManager[Callable[[Sequence[T]], Iterable[R]]]

MOST_TRIES = 3
PATIENCE = 5  # seconds for a worker to close its sandbox
HOLDING = 0.25  # seconds of finished work that a worker may keep to itself, and so lose
PR_SET_PDEATHSIG = 1


class _Dismissed(BaseException):
    """Not an Exception, or grading would take it for a fault and carry on."""


def in_workers(
    start: Callable[[int], Worker[T, R]],
    shares: Sequence[Sequence[T]],
    workers: int,
    lost: Callable[[T], R],
) -> Iterator[R]:
    """Each item's result, as it comes. `lost` answers for an item that keeps killing workers.

    `start(n)` is called here before the nth fork, which enters it to get a function from a share of
    the items to their results, in order.
    """
    items = [item for share in shares for item in share]
    ends = list(accumulate(map(len, shares)))
    waiting = deque((range(first, end), 1) for first, end in zip([0, *ends], ends))
    busy: dict[Connection, tuple[range, int]] = {}  # the items still owed, and which try this is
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
                owed, tries = busy.pop(channel)
                try:
                    results, error = channel.recv()
                except (EOFError, OSError):
                    if len(owed) > 1:  # one at a time, to find which is to blame
                        waiting += ((range(index, index + 1), 1) for index in owed)
                    elif tries < MOST_TRIES:
                        waiting.append((owed, tries + 1))
                    else:
                        yield lost(items[owed[0]])
                    continue
                if error:
                    raise error
                if owed := owed[len(results) :]:
                    busy[channel] = owed, tries
                elif waiting:
                    assign(channel)
                yield from results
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

    def lost(_: T) -> R:
        raise CannotRun("Something keeps killing the workers. Try again with --workers 1.")

    return list(in_workers(lambda _: nullcontext(partial(map, function)), shares, workers, lost))


def _serve(worker: Worker[T, R], items: Sequence[T], channel: Connection, parent: int) -> None:
    def dismiss(*_: Any) -> NoReturn:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise _Dismissed

    gc.freeze()  # or the collector would search, and so copy, all that the worker inherits
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process winds us down
    with suppress(_Dismissed):
        signal.signal(signal.SIGTERM, dismiss)
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
        try:
            with worker as function:
                while os.getppid() == parent:  # it may have died before we asked to be told
                    share = [items[index] for index in channel.recv()]
                    for results in _in_handfuls(function(share)):
                        channel.send((results, None))
        except Exception as error:
            with suppress(OSError):
                channel.send((None, error))


def _in_handfuls(results: Iterable[R]) -> Iterator[list[R]]:
    """Waking the main process for each result would cost more than some results do."""
    held, since = [], time.monotonic()
    for result in results:
        held.append(result)
        if time.monotonic() - since > HOLDING:
            yield held
            held, since = [], time.monotonic()
    if held:
        yield held
