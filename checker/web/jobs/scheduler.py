"""Shares the worker processes fairly between students."""

import asyncio
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from lemmata.checker.web.config import Setup
from lemmata.checker.web.worker_process import Worker

SLOW_SECONDS = 1.5  # those who have lately used more than this leave the spare workers alone
SPARE = 2  # limits count CPU time, so more workers than cores change no mark
HEAD_START = 1  # seconds by which a job that someone is waiting for goes first
HALF_LIFE = 120  # of the time that a student has used


@dataclass
class _Job:
    method: str
    arguments: tuple[Any, ...]
    seconds: float | None
    urgent: bool
    done: asyncio.Future[Any]
    queued: float = field(default_factory=time.monotonic)


class Pool:
    """Runs methods of `Bench`. Each student has one job running at most, and whoever has lately
    used the least time goes next, so endless loops delay mostly their own authors.
    """

    def __init__(self, setup: Setup, size: int, niceness: int) -> None:
        self._workers = [Worker(setup, niceness) for _ in range(size)]
        self._idle = list(self._workers)
        self._threads = ThreadPoolExecutor(size)
        self._waiting: dict[str, deque[_Job]] = {}
        self._running: dict[str, asyncio.Task[None]] = {}
        self._usage: dict[str, tuple[float, float]] = {}  # seconds, and as of when

    def run(
        self,
        student: str,
        method: str,
        *arguments: Any,
        urgent: bool = True,
        seconds: float | None = None,
    ) -> asyncio.Future[Any]:
        job = _Job(method, arguments, seconds, urgent, asyncio.get_running_loop().create_future())
        queue = self._waiting.setdefault(student, deque())
        if urgent:
            queue.appendleft(job)
        else:
            queue.append(job)
        self._dispatch()
        return job.done

    def _used(self, student: str) -> float:
        seconds, when = self._usage.get(student, (0, time.monotonic()))
        return float(seconds * 0.5 ** ((time.monotonic() - when) / HALF_LIFE))

    def _turn(self, student: str) -> tuple[float, float]:
        job = self._waiting[student][0]
        return round(self._used(student) - HEAD_START * job.urgent), job.queued

    def _dispatch(self) -> None:
        while self._idle:
            ready = [student for student in self._waiting if student not in self._running]
            slow = sum(self._used(student) > SLOW_SECONDS for student in self._running)
            if slow >= max(1, len(self._workers) - SPARE):
                ready = [student for student in ready if self._used(student) <= SLOW_SECONDS]
            if not ready:
                return
            student = min(ready, key=self._turn)
            job = self._waiting[student].popleft()
            if not self._waiting[student]:
                del self._waiting[student]
            self._running[student] = asyncio.create_task(self._do(student, job, self._idle.pop()))

    async def _do(self, student: str, job: _Job, worker: Worker) -> None:
        started = time.monotonic()
        call = asyncio.get_running_loop().run_in_executor(
            self._threads, worker.call, job.method, job.arguments, job.seconds
        )
        await asyncio.wait([call])
        error = call.exception()
        if not job.done.cancelled():
            if error:
                job.done.set_exception(error)
            else:
                job.done.set_result(call.result())
        now = time.monotonic()
        self._usage[student] = self._used(student) + now - started, now
        del self._running[student]
        self._idle.append(worker)
        self._dispatch()

    def close(self) -> None:
        self._waiting.clear()
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()
