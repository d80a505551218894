"""Checks one person's own work, on practice cases."""

from contextlib import closing
from pathlib import Path

from lemmata.checker import assignment as assignments
from lemmata.checker.catalogue import function_names
from lemmata.checker.errors import CannotRun
from lemmata.checker.grading.withholding import without_answers
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.submissions import collect_one, find_function, read
from lemmata.checker.submissions.model import Submission
from lemmata.exercises.bank import bank_files
from lemmata.reports.record import Results


def attempted(submission: Submission) -> list[str]:
    """The bank's exercises for which the work holds an answer, or a function of the right name."""
    work = read(submission)
    found = [name for name in work.answers if name in bank_files()]
    code = "\n".join(cell.text for cells in work.programs.values() for cell in cells)
    for name, function in function_names().items():
        if function in code:
            search = find_function(work, function)
            if search.plans or search.broken:
                found.append(name)
    if not found:
        unread = [f" {file.name}: {file.unread}" for file in work.files if file.unread]
        raise CannotRun(
            "Found no attempt at any exercise. `lemmata show ID` gives the name of the function, "
            f"or the parts of answers.ini, that an exercise needs.{''.join(unread[:3])}"
        )
    return found


def check_own_work(path: Path, assignment_file: Path | None) -> Results:
    try:
        submission = collect_one(path)
    except ValueError as error:
        raise CannotRun(str(error)) from None
    # Started first, so that it warms up while the exercises load.
    with closing(Sandbox("where possible")) as sandbox:
        from lemmata.checker.grading.case_store import CaseStore
        from lemmata.checker.grading.grader import Grader

        if assignment_file:
            assignment = assignments.load(assignment_file)
        else:
            assignment = assignments.from_bank(attempted(submission), "Your work")
        grader = Grader(assignment, CaseStore.for_practice())
        results = grader.header(sandbox.describe())
        student = grader.grade(submission, sandbox)
    student.exercises = list(map(without_answers, student.exercises))
    results.students.append(student)
    return results
