"""What each exercise costs, slowest first: to prepare it, and to grade a right and a wrong answer.

python benchmarks/exercises.py
"""

import statistics
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from lemmata.checker.assignment import model
from lemmata.checker.grading.code.case_store import CaseStore
from lemmata.checker.grading.grader import Grader
from lemmata.checker.grading.typed.written_out import answers_file
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.submissions.model import Submission
from lemmata.exercises.bank import bank_files, from_bank
from lemmata.exercises.kit import CodeExercise, Exercise

SHOWN = 8


def milliseconds(work: Callable[[], object]) -> float:
    """By the wall, since the sandbox is another process."""
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def right_and_wrong(exercise: Exercise) -> list[dict[str, bytes]]:
    if isinstance(exercise, CodeExercise):
        mistake = next(each for each in exercise.mistakes if not each.endless)
        return [{"work.py": s.encode()} for s in (exercise.source, exercise.source_of(mistake))]
    question = exercise.ask()
    right = {part.name: part.expected for part in question.parts}
    wrong = right | (question.mistakes[0].forms[0] if question.mistakes else {})
    return [
        {"answers.ini": answers_file(exercise.id, question, a).encode()} for a in (right, wrong)
    ]


def costs(name: str, store: CaseStore, sandbox: Sandbox) -> list[float]:
    graders = []
    times = [milliseconds(lambda: graders.append(Grader(model.from_bank([name], ""), store)))]
    for files in right_and_wrong(from_bank(name)):
        work = Submission("s", files)
        times.append(milliseconds(lambda work=work: graders[0].grade(work, sandbox)))
    return times


def main() -> None:
    with TemporaryDirectory() as folder, closing(Sandbox("required")) as box, threadpool_limits(1):
        store = CaseStore(Path(folder), "timed")
        for warming in ("sigmoid", "sigmoid-derivative"):
            costs(warming, CaseStore(Path(folder, "warm"), ""), box)
        table = {name: costs(name, store, box) for name in bank_files()}
    for column, title in enumerate(["Preparing", "A right answer", "A wrong answer"]):
        times = sorted(((row[column], name) for name, row in table.items()), reverse=True)
        print(f"{title}: a median of {statistics.median(ms for ms, _ in times):.0f} ms")
        for ms, name in times[:SHOWN]:
            print(f"{ms:8.0f} ms  {name}")


if __name__ == "__main__":
    main()
