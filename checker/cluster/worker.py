"""What runs on a Dask worker.

A worker's threads cannot grade: a sandbox serves one thread, and mpmath's precision is global.
Nor may a worker, being a daemon, use `multiprocessing`. So each busy thread talks to a grading
process of its own, which ends when the worker does, or when the work stops coming.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from functools import cache
from importlib import metadata
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

from lemmata import __version__
from lemmata.checker.errors import CannotRun
from lemmata.checker.grading import digests
from lemmata.checker.workers import pool

IDLE_SECONDS = 60


@cache
def edition() -> dict[str, str]:
    """What must be the same on two machines for their marks to be."""
    source = digests.digest(
        *map(digests.of_source, ("checker", "reference", "exercises", "reports"))
    )
    return {
        "Lemmata": f"{__version__} ({source[:8]})",
        "Python": "{}.{}".format(*sys.version_info),
        **{name: metadata.version(name) for name in digests.LIBRARIES},
    }


class _Process:
    def __init__(self, wanted: dict[str, str], confined: bool) -> None:
        self._channel, theirs = Pipe()
        self._parcel = b""
        program = (
            f"import sys; sys.path[:] = {sys.path!a}\n"
            f"from {__name__} import serve; serve({theirs.fileno()}, {wanted!a}, {confined})"
        )
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", program],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
            )

    def ask(self, parcel: bytes, submission: bytes) -> Any:
        self._channel.send((b"" if parcel == self._parcel else parcel, submission))
        self._parcel = parcel
        return self._channel.recv()

    def close(self) -> None:
        self._channel.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(pool.PATIENCE)
        self._process.kill()
        self._process.wait()


_idle: dict[str, list[_Process]] = {}  # by run


def grade(
    run: str, wanted: dict[str, str], confined: bool, parcel: bytes = b"", submission: bytes = b""
) -> Any:
    """A pickled submission's result. Without one, how this worker confines code."""
    idle, tries = _idle.setdefault(run, []), 0
    while tries < pool.MOST_TRIES:
        try:
            process = idle.pop()
        except IndexError:
            process, tries = _Process(wanted, confined), tries + 1
        try:
            answer = process.ask(parcel, submission)
        except (EOFError, OSError):  # it was killed, or grew tired of waiting
            process.close()
            continue
        if isinstance(answer, CannotRun):
            process.close()
            raise answer
        idle.append(process)
        return answer
    raise ChildProcessError("every process that took this submission died")


def release(run: str) -> None:
    for process in _idle.pop(run, []):
        process.close()


def serve(descriptor: int, wanted: dict[str, str], confined: bool) -> None:
    """The grading process. Workers may join at any time, so each one checks itself."""
    with Connection(descriptor) as channel, suppress(EOFError, ConnectionError, KeyboardInterrupt):
        channel.poll(IDLE_SECONDS)
        try:
            for name, version in edition().items():
                if version != wanted.get(name):
                    raise CannotRun(f"it has {name} {version}, but you have {wanted.get(name)}")
            _answer_all(channel, confined)
        except CannotRun as refusal:
            channel.send(refusal)
            while True:  # closing with a question unread would lose the answer
                channel.recv_bytes()


def _answer_all(channel: Connection, confined: bool) -> None:
    from lemmata.checker.runs.batch import grade_share
    from lemmata.checker.sandbox.runner import Sandbox
    from lemmata.checker.sandbox.watchdog import SandboxFault

    with (
        tempfile.TemporaryDirectory(prefix="lemmata-") as folder,
        closing(Sandbox("required" if confined else "none", [Path(folder)])) as sandbox,
    ):
        try:
            method = sandbox.describe()
        except SandboxFault as error:
            raise CannotRun(
                f"it cannot confine students' code ({error}). It needs Linux with libseccomp, "
                "and either Landlock or root"
            ) from None
        while channel.poll(IDLE_SECONDS):
            parcel, submission = channel.recv()
            if not submission:
                channel.send(method)
                continue
            if parcel:
                contents, only = pickle.loads(parcel)
                try:
                    grader = contents.grader(Path(tempfile.mkdtemp(dir=folder)))
                except Exception as error:
                    raise CannotRun(f"it cannot load the exercises: {error}") from None
            channel.send(next(grade_share(grader, sandbox, [pickle.loads(submission)], only)))
