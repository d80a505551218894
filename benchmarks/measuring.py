"""Times whole commands, with every process that they start."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

LEMMATA = str(Path(sys.executable).with_name("lemmata"))
# Lemmata sets this for itself. The others run as installed, unless a benchmark says otherwise.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Cost(NamedTuple):
    cpu: float
    wall: float

    def per(self, count: int) -> "Cost":
        return Cost(self.cpu / count, self.wall / count)

    def against(self, ours: "Cost") -> str:
        return f"{self.cpu / ours.cpu:6.2f}× the CPU, {self.wall / ours.wall:6.2f}× the wall time"

    def __str__(self) -> str:
        return f"{1000 * self.cpu:8.1f} ms CPU, {1000 * self.wall:8.1f} ms wall"


def cost_of(
    commands: Iterable[Sequence[object]],
    folders: Iterable[Path],
    statuses: Sequence[int] = (0,),
    **environment: str,
) -> Cost:
    """Run each command in its folder, as many at once as there are cores."""

    def run(command: Sequence[object], folder: Path) -> None:
        done = subprocess.run(
            list(map(str, command)), cwd=folder, env=os.environ | environment, capture_output=True
        )
        if done.returncode not in statuses:
            raise RuntimeError(f"{command} failed:\n{(done.stdout + done.stderr).decode()}")

    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(run, commands, folders))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(cpu, time.perf_counter() - started)
