"""Chooses an interpreter for each task, and keeps the useful ones warm."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal

from lemmata.checker.sandbox import limits
from lemmata.checker.sandbox.interpreters import (
    JAIL,
    LANDLOCK,
    CannotConfine,
    Method,
    OneProcessEach,
    Transcript,
    WarmInterpreter,
)
from lemmata.checker.sandbox.task import Plan, Task
from lemmata.checker.sandbox.watchdog import SandboxFault
from lemmata.checker.workers import CAN_FORK

Confinement = Literal["required", "where possible", "none"]

# Slow to import and safe to run unconfined. A student's own choice of name never gets that far.
PRELOADABLE = frozenset(
    """matplotlib.pyplot pandas sympy scipy scipy.linalg scipy.ndimage scipy.optimize scipy.signal
    scipy.spatial scipy.spatial.distance scipy.special scipy.stats sklearn.cluster
    sklearn.decomposition sklearn.linear_model sklearn.metrics sklearn.metrics.pairwise
    sklearn.naive_bayes sklearn.neighbors sklearn.svm""".split()  # noqa: SIM905
)
MOST_INTERPRETERS = 4


def _methods(confinement: Confinement) -> list[Method]:
    """What to try, in order."""
    if confinement == "none" or not CAN_FORK:
        return ["none"]
    if confinement == "where possible":
        return [LANDLOCK, "none"]
    return [LANDLOCK, JAIL] if os.geteuid() == 0 else [LANDLOCK]


class Sandbox:
    """Runs one task at a time. `private` names files and folders that must prove unreadable."""

    def __init__(self, confinement: Confinement, private: Sequence[Path] = ()) -> None:
        self.confinement, self.private = confinement, private
        self._methods = _methods(confinement)
        self._warm: dict[frozenset[str], WarmInterpreter | OneProcessEach] = {}
        self._demand: Counter[frozenset[str]] = Counter()
        self._expected: list[Task] = []
        self._run_ahead: list[tuple[Task, Transcript]] = []
        self._interpreter(frozenset())  # it starts up while the caller does other work

    def describe(self) -> str:
        """How code will be confined. Raises CannotConfine if that is less than required."""
        if self.confinement == "required" and not CAN_FORK:
            raise CannotConfine("the sandbox needs Linux")
        while True:
            try:
                self._interpreter(frozenset()).wait_until_ready()
            except CannotConfine:
                self.close()
                if len(self._methods) == 1:
                    raise
                del self._methods[0]
            else:
                return self._methods[0]

    @contextmanager
    def expecting(self, tasks: Iterable[Task]) -> Iterator[None]:
        """Announces one student's tasks, so that those which leave no trace can share a fork."""
        self._expected = [task for task in tasks if task.plan.traceless]
        try:
            yield
        finally:
            self._expected, self._run_ahead = [], []

    def run(self, task: Task) -> Transcript:
        for earlier, transcript in self._run_ahead:
            if earlier == task:
                return transcript
        self.describe()
        tasks = [task]
        if task in self._expected:
            tasks = self._expected[self._expected.index(task) :][: limits.JOBS_PER_FORK]
        try:
            interpreter = self._interpreter(self._preload(task.plan))
            transcripts = interpreter.run([each.job() for each in tasks], task.plan.data)
        except (SandboxFault, OSError) as error:
            self.close()
            if len(tasks) == 1:
                raise SandboxFault(str(error)) from error
            self._expected = []  # apart, the fault costs only the task that meets it
            return self.run(task)
        self._run_ahead += zip(tasks[1:], transcripts[1:])
        return transcripts[0]

    def _preload(self, plan: Plan) -> frozenset[str]:
        """Only what the code imports anyway, so that it behaves alike in either interpreter."""
        preload = PRELOADABLE.intersection(plan.imports)
        self._demand[preload] += 1
        return frozenset() if self._demand[preload] == 1 else preload

    def _interpreter(self, preload: frozenset[str]) -> WarmInterpreter | OneProcessEach:
        if preload not in self._warm:
            if len(self._warm) >= MOST_INTERPRETERS:
                rarest = min(filter(None, self._warm), key=self._demand.__getitem__)
                self._warm.pop(rarest).close()
                del self._demand[rarest]
            self._warm[preload] = (
                WarmInterpreter(sorted(preload), self._methods[0], self.private)
                if CAN_FORK
                else OneProcessEach()
            )
        return self._warm[preload]

    def let_go(self) -> None:
        """Leave the interpreters to a fork of this process, to end when it does. Close later."""
        for interpreter in self._warm.values():
            interpreter.let_go()

    def close(self) -> None:
        while self._warm:
            self._warm.popitem()[1].close()


def can_confine() -> bool:
    with closing(Sandbox("required")) as sandbox, suppress(CannotConfine):
        return bool(sandbox.describe())
    return False
