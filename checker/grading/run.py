"""One run of `grade`, from the submissions to the output folder."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from lemmata.checker import assignment as assignments
from lemmata.checker.errors import CannotRun
from lemmata.checker.grading import batch, output, variants
from lemmata.checker.grading.case_store import CaseStore
from lemmata.checker.grading.grader import Grader
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.sandbox.watchdog import SandboxFault
from lemmata.checker.submissions import collect
from lemmata.reports.record import Results
from lemmata.reports.text import counted


def grade_class(
    submissions: Path,
    assignment_file: Path,
    out: Path,
    workers: int | None = None,
    confined: bool = True,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Results:
    assignment = assignments.load(assignment_file)
    if out.resolve().is_relative_to(submissions.resolve()):
        raise CannotRun("--out must lie outside the submissions, which are never changed.")
    try:
        collection = collect(submissions)
    except ValueError as error:
        raise CannotRun(str(error)) from None
    store = CaseStore(out / "cases", assignment.secret_seed())
    output.claim(out)
    private = [*assignment.private_paths, submissions, out]
    with closing(Sandbox("required" if confined else "none", private)) as sandbox:
        grader = Grader(assignment, store)
        results = grader.header(_confinement(sandbox) if grader.code else "no code was run")
        handins = collection.handins
        for student in batch.grade_all(grader, handins, sandbox, workers or batch.cores()):
            results.students.append(student)
            on_progress(len(results.students), len(handins))
    variants.hold_back_shared(results.students, grader.varying)
    results.notes += collection.notes
    if faults := sum(each.our_fault for student in results.students for each in student.exercises):
        results.notes.append(f"The checker itself failed on {counted(faults, 'open mark')}.")
    output.write(out, results)
    return results


def _confinement(sandbox: Sandbox) -> str:
    try:
        return sandbox.describe()
    except SandboxFault as error:
        raise CannotRun(
            f"Students' code cannot be confined here: {error}.\n"
            "Grade on Linux 5.13 or later with libseccomp (on Windows, WSL will do), or, only if "
            "you trust every file, repeat this command with --no-sandbox."
        ) from None
