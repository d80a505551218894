"""Grades a class on every core, or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from lemmata.checker.grading.grader import Grader
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.submissions import StudentFiles
from lemmata.checker.submissions.model import Submission
from lemmata.checker.workers import CAN_FORK, pool
from lemmata.reports.record import StudentResult

if TYPE_CHECKING:
    from lemmata.checker.cluster.client import Cluster

FEWEST_PER_WORKER = 4  # below this, starting a worker costs more than it saves
LARGE_CLASS = 100  # it makes most of the known mistakes, which each worker would run for itself
MOST_AT_ONCE = 10


def grade_share(
    grader: Grader,
    sandbox: Sandbox,
    handins: Iterable[StudentFiles | Submission],
    only: frozenset[str] | None = None,
) -> Iterator[StudentResult]:
    for handin in handins:
        try:
            yield grader.grade(
                handin.load() if isinstance(handin, StudentFiles) else handin, sandbox, only
            )
        except Exception as error:
            yield grader.left_open(handin.id, handin.name, error, only)


def _shares(handins: Sequence[StudentFiles], workers: int) -> Iterator[Sequence[StudentFiles]]:
    """Smaller towards the end, so that the workers finish together."""
    start = 0
    while left := len(handins) - start:
        size = min(MOST_AT_ONCE, max(1, left // (4 * workers)))
        yield handins[start : start + size]
        start += size


def grade_all(
    grader: Grader,
    only: frozenset[str],
    handins: Sequence[StudentFiles],
    sandbox: "Sandbox | Cluster",
    workers: int,
) -> Generator[StudentResult, None, None]:
    """Each student's result, as it comes. Workers are forks, which inherit the drawn cases."""
    if not isinstance(sandbox, Sandbox):
        yield from sandbox.grade_all(grader, only, handins)
        return
    workers = min(workers, len(handins) // FEWEST_PER_WORKER)
    if workers < 2 or not CAN_FORK:
        for share in _shares(handins, 1):
            yield from grade_share(grader, sandbox, share, only)
        return
    if len(handins) >= LARGE_CLASS:
        for name in only.intersection(grader.code):
            grader.code[name].suite.run_mistakes()

    @contextmanager
    def grading(
        first: bool,
    ) -> Iterator[Callable[[Sequence[StudentFiles]], Iterable[StudentResult]]]:
        with closing(sandbox if first else Sandbox(sandbox.confinement, sandbox.private)) as own:
            yield partial(grade_share, grader, own, only=only)

    def start(worker: int) -> pool.Worker[StudentFiles, StudentResult]:
        if worker:
            sandbox.let_go()  # it was warm already, so the first worker has taken it over
        return grading(first=not worker)

    def lost(handin: StudentFiles) -> StudentResult:
        death = ChildProcessError("every worker that took this submission died")
        return grader.left_open(handin.id, handin.name, death, only)

    with closing(sandbox):
        yield from pool.in_workers(start, list(_shares(handins, workers)), workers, lost)
