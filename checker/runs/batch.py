"""Grades a class on every core, or on a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from lemmata.checker.grading.grader import Grader, Studied
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.submissions import Handin
from lemmata.checker.submissions.model import Submission
from lemmata.checker.workers import CAN_FORK, pool
from lemmata.reports.record import StudentResult

if TYPE_CHECKING:
    from lemmata.checker.cluster.client import Cluster

FEWEST_PER_WORKER = 4  # below this, starting a worker costs more than it saves
LARGE_CLASS = 100  # it makes most of the known mistakes, which each worker would run for itself
MOST_AT_ONCE = 10
READ_AHEAD_BYTES = 2**22
PARSED_BYTES = 100  # for each character of code


def grade_share(
    grader: Grader, sandbox: Sandbox, handins: Iterable[Handin | Submission]
) -> Iterator[StudentResult]:
    """Reads several before it runs any: each run empties the caches that make reading quick."""
    waiting: list[Studied | StudentResult] = []
    held = 0
    for handin in handins:
        try:
            studied = grader.study(handin.load() if isinstance(handin, Handin) else handin)
        except Exception as error:
            waiting.append(grader.left_open(handin.id, handin.name, error))
            continue
        waiting.append(studied)
        held += _bytes_held(studied)
        if held > READ_AHEAD_BYTES:
            yield from (_marked(grader, sandbox, each) for each in waiting)
            waiting, held = [], 0
    yield from (_marked(grader, sandbox, each) for each in waiting)


def _bytes_held(studied: Studied) -> int:
    code = sum(len(cell.text) for cells in studied.work.programs.values() for cell in cells)
    return PARSED_BYTES * code + sum(map(len, studied.submission.files.values()))


def _marked(grader: Grader, sandbox: Sandbox, student: Studied | StudentResult) -> StudentResult:
    if isinstance(student, StudentResult):
        return student
    try:
        return grader.mark(student, sandbox)
    except Exception as error:
        return grader.left_open(student.submission.id, student.submission.name, error)


def _shares(handins: Sequence[Handin], workers: int) -> Iterator[Sequence[Handin]]:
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

    @contextmanager
    def grading(first: bool) -> Iterator[Callable[[Sequence[Handin]], Iterable[StudentResult]]]:
        with closing(sandbox if first else Sandbox(sandbox.confinement, sandbox.private)) as own:
            yield partial(grade_share, grader, own)

    def start(worker: int) -> pool.Worker[Handin, StudentResult]:
        if worker:
            sandbox.let_go()  # it was warm already, so the first worker has taken it over
        return grading(first=not worker)

    def lost(handin: Handin) -> StudentResult:
        death = ChildProcessError("every worker that took this submission died")
        return grader.left_open(handin.id, handin.name, death)

    with closing(sandbox):
        yield from pool.in_workers(start, list(_shares(handins, workers)), workers, lost)
