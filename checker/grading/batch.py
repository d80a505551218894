"""Grades a class on every core."""

import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.util import Finalize
from pathlib import Path

from lemmata.checker.grading.grader import Grader
from lemmata.checker.sandbox.runner import CAN_FORK, Confinement, Sandbox
from lemmata.checker.submissions import Handin
from lemmata.reports.record import StudentResult

FEWEST_PER_WORKER = 4  # below this, starting a worker costs more than it saves

_worker: tuple[Grader, Sandbox]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grade_handin(grader: Grader, sandbox: Sandbox, handin: Handin) -> StudentResult:
    try:
        return grader.grade(handin.load(), sandbox)
    except Exception as error:
        return grader.left_open(handin.id, handin.name, error)


def grade_all(
    grader: Grader, handins: Sequence[Handin], sandbox: Sandbox, workers: int
) -> Iterator[StudentResult]:
    """Each student's result, in order. Workers are forks, which inherit the drawn cases."""
    workers = min(workers, len(handins) // FEWEST_PER_WORKER)
    if workers < 2 or not CAN_FORK:
        yield from (grade_handin(grader, sandbox, handin) for handin in handins)
        return
    sandbox.close()
    pool = ProcessPoolExecutor(
        workers,
        multiprocessing.get_context("fork"),
        initializer=_start_worker,
        initargs=(grader, sandbox.confinement, sandbox.private),
    )
    try:
        yield from pool.map(_grade, handins, chunksize=min(8, 1 + len(handins) // (32 * workers)))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(grader: Grader, confinement: Confinement, private: Sequence[Path]) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process winds us down
    _worker = grader, Sandbox(confinement, private)
    Finalize(None, _worker[1].close, exitpriority=0)


def _grade(handin: Handin) -> StudentResult:
    return grade_handin(*_worker, handin)
