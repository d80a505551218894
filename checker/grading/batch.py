"""Grades a class on every core, or on a cluster."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from lemmata.checker.grading import pool
from lemmata.checker.grading.grader import Grader
from lemmata.checker.installation import CAN_FORK
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.submissions import Handin
from lemmata.checker.submissions.model import Submission
from lemmata.reports.record import StudentResult

if TYPE_CHECKING:
    from lemmata.checker.cluster.client import Cluster

FEWEST_PER_WORKER = 4  # below this, starting a worker costs more than it saves
LARGE_CLASS = 100  # it makes most of the known mistakes, which each worker would run for itself


def grade_handin(grader: Grader, sandbox: Sandbox, handin: Handin | Submission) -> StudentResult:
    try:
        return grader.grade(handin.load() if isinstance(handin, Handin) else handin, sandbox)
    except Exception as error:
        return grader.left_open(handin.id, handin.name, error)


def grade_all(
    grader: Grader, handins: Sequence[Handin], sandbox: "Sandbox | Cluster", workers: int
) -> Generator[StudentResult, None, None]:
    """Each student's result, as it comes. Workers are forks, which inherit the drawn cases."""
    if not isinstance(sandbox, Sandbox):
        yield from sandbox.grade_all(grader, handins)
        return
    workers = min(workers, len(handins) // FEWEST_PER_WORKER)
    if workers < 2 or not CAN_FORK:
        yield from (grade_handin(grader, sandbox, handin) for handin in handins)
        return
    sandbox.close()
    if len(handins) >= LARGE_CLASS:
        for entry in grader.assignment.entries:
            if entry.id in grader.code:
                grader.code[entry.id].suite.run_mistakes()

    @contextmanager
    def start() -> Iterator[Callable[[Handin], StudentResult]]:
        with closing(Sandbox(sandbox.confinement, sandbox.private)) as own:
            yield partial(grade_handin, grader, own)

    def lost(handin: Handin) -> StudentResult:
        death = ChildProcessError("every worker that took this submission died")
        return grader.left_open(handin.id, handin.name, death)

    yield from pool.in_workers(start, handins, workers, lost)
