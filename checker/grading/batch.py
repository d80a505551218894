"""Grades a class on every core, or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from lemmata.checker.grading import pool
from lemmata.checker.grading.grader import Grader, Studied
from lemmata.checker.installation import CAN_FORK
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.submissions import Handin
from lemmata.checker.submissions.model import Submission
from lemmata.reports.record import StudentResult

if TYPE_CHECKING:
    from lemmata.checker.cluster.client import Cluster

FEWEST_PER_WORKER = 4  # below this, starting a worker costs more than it saves
LARGE_CLASS = 100  # it makes most of the known mistakes, which each worker would run for itself
MOST_AT_ONCE = 10
READ_AHEAD_BYTES = 2**20

Share = Sequence[Handin]


def grade_share(
    grader: Grader, sandbox: Sandbox, handins: Iterable[Handin | Submission]
) -> list[StudentResult]:
    """Reads several before it runs any: each run empties the caches that make reading quick."""
    results: list[StudentResult] = []
    waiting: list[Studied] = []

    @contextmanager
    def left_open_if_it_fails(student: Handin | Submission) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            results.append(grader.left_open(student.id, student.name, error))

    def mark_those_waiting() -> None:
        for studied in waiting:
            with left_open_if_it_fails(studied.submission):
                results.append(grader.mark(studied, sandbox))
        waiting.clear()

    for handin in handins:
        with left_open_if_it_fails(handin):
            waiting.append(grader.study(handin.load() if isinstance(handin, Handin) else handin))
        held = (len(raw) for each in waiting for raw in each.submission.files.values())
        if sum(held) > READ_AHEAD_BYTES:
            mark_those_waiting()
    mark_those_waiting()
    return results


def _shares(handins: Sequence[Handin], workers: int) -> Iterator[Share]:
    """Smaller towards the end, so that the workers finish together."""
    start = 0
    while left := len(handins) - start:
        size = min(MOST_AT_ONCE, max(1, left // (4 * workers)))
        yield handins[start : start + size]
        start += size


def grade_all(
    grader: Grader, handins: Sequence[Handin], sandbox: "Sandbox | Cluster", workers: int
) -> Generator[StudentResult, None, None]:
    """Each student's result, as it comes. Workers are forks, which inherit the drawn cases."""
    if not isinstance(sandbox, Sandbox):
        yield from sandbox.grade_all(grader, handins)
        return
    workers = min(workers, len(handins) // FEWEST_PER_WORKER)
    if workers < 2 or not CAN_FORK:
        for share in _shares(handins, 1):
            yield from grade_share(grader, sandbox, share)
        return
    if len(handins) >= LARGE_CLASS:
        for entry in grader.assignment.entries:
            if entry.id in grader.code:
                grader.code[entry.id].suite.prepare_for_many()
    yield from _in_workers(grader, list(_shares(handins, workers)), sandbox, workers)


def _in_workers(
    grader: Grader, shares: Sequence[Share], sandbox: Sandbox, workers: int
) -> Iterator[StudentResult]:
    suspects: list[Share] = []

    @contextmanager
    def grading(first: bool) -> Iterator[Callable[[Share], list[StudentResult]]]:
        with closing(sandbox if first else Sandbox(sandbox.confinement, sandbox.private)) as own:
            yield partial(grade_share, grader, own)

    def start(worker: int) -> pool.Worker[Share, list[StudentResult]]:
        if worker:
            sandbox.let_go()  # it was warm already, so the first worker has taken it over
        return grading(first=not worker)

    def lost(share: Share) -> list[StudentResult]:
        if len(share) > 1:
            suspects.extend([handin] for handin in share)
            return []
        death = ChildProcessError("every worker that took this submission died")
        return [grader.left_open(share[0].id, share[0].name, death)]

    with closing(sandbox):
        for results in pool.in_workers(start, shares, workers, lost):
            yield from results
    if suspects:
        yield from _in_workers(grader, suspects, sandbox, workers)
