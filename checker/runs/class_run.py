"""One run of `grade`, from the submissions to the output folder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from lemmata.checker.assignment.assignment_file import load as load_assignment
from lemmata.checker.assignment.deadlines import Deadline
from lemmata.checker.assignment.model import Assignment
from lemmata.checker.course import feedback_zip, groups, marking, published_marks, release
from lemmata.checker.course.course import Course
from lemmata.checker.course.policy import settle
from lemmata.checker.errors import CannotRun
from lemmata.checker.grading import variants
from lemmata.checker.runs import output
from lemmata.checker.runs.journal import Journal
from lemmata.checker.runs.regrade import AutomaticMarks
from lemmata.checker.submissions import collect
from lemmata.reference.workers import cores
from lemmata.reports.markup.text import counted
from lemmata.reports.record import Results


class ClassRun(NamedTuple):
    results: Results  # its figures have no panels: `Journal.with_figures` gives them back
    graded: int  # how many submissions needed any grading
    gradebook: str  # the name of the file to upload, if there is one


def grade_class(
    submissions: Path,
    assignment_file: Path,
    out: Path,
    workers: int | None = None,
    confined: bool = True,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    *,
    gradebook: Path | None = None,
    students: Sequence[str] = (),
    afresh: bool = False,
    scheduler: str = "",
    closed: bool = False,
) -> ClassRun:
    """`students` are graded again, and alone. `afresh` takes nothing from the journal.

    `closed` means that no more work will be taken, which releases what waits for the deadline.
    """
    assignment = load_assignment(assignment_file)
    if out.resolve().is_relative_to(submissions.resolve()):
        raise CannotRun("--out must lie outside the submissions, which are never changed.")
    try:
        collection = collect(submissions)
    except ValueError as error:
        raise CannotRun(str(error)) from None
    course = Course(assignment, collection, gradebook)
    only = [course.submission_of(student) for student in students]
    workers = workers or cores()
    private = [*assignment.private_paths, submissions, out, *filter(None, [gradebook])]

    output.claim(out, feedback_zip.NAME, *filter(None, [course.gradebook_name]))
    with output.locked(out):
        marking.check_before_grading(out, assignment)
        output.make_private(out)
        regrade = AutomaticMarks(
            assignment, out, private, workers, confined, on_progress, scheduler
        )
        automatic = regrade.results(collection.handins, only, afresh)
        shown, automatic.withheld = release.for_written_pages(
            assignment.settings,
            _every_deadline(assignment, course),
            datetime.now(UTC),
            closed=closed,
        )
        has_practice = release.Release.NOTHING < shown < release.Release.EVERYTHING
        practice = regrade.practice(collection.handins if has_practice else [], automatic, afresh)
        course.enrol(automatic)
        variants.hold_back_shared(automatic.students, regrade.varying)
        automatic.notes += collection.notes

        published = published_marks.load(out)
        sheet = marking.MarkingSheet(out, automatic, published)
        decisions = groups.with_shared_marks(sheet.decisions, automatic.students)
        results = settle(automatic, course.policy, decisions)
        sheet.write(results)
        results.notes[:0] = sheet.notes
        unsettled = (r for s in results.students if not s.total_is_set for r in s.exercises)
        if faults := sum(result.our_fault for result in unsettled):
            results.notes.append(f"The checker itself failed on {counted(faults, 'open mark')}.")
        current = published_marks.of(results, published)
        results.moves = published_marks.moves(published, current)

        whole = Journal(out).with_figures
        output.write_instructors_pages(out, results, whole, workers)
        pages = output.write_pages(
            out, results, lambda s: release.as_shown(whole(s), shown, practice(s)), workers
        )
        feedback_zip.write(out, course.feedback_names(results), pages, collection.platform)
        course.write_gradebook(out, results, published.given_while_absent)
        output.write_summaries(out, results, whole)
        # Last, so that a run cut short hides no change of mark from the next.
        published_marks.save(out, current)
    return ClassRun(results, regrade.graded, course.gradebook_name)


def _every_deadline(assignment: Assignment, course: Course) -> Deadline | None:
    """With the extensions that fit nobody too, since their work may be yet to come."""
    written, matched = assignment.policy.deadline, course.policy.deadline
    if not (written and matched):
        return matched
    dues = [*written.extensions.values(), *matched.extensions.values()]
    return replace(matched, extensions={due.isoformat(): due for due in dues})
