"""What a class list adds to the results: names, absences, and when work was handed in."""

from datetime import UTC, datetime

from lemmata.checker.course.deadlines import Deadline, moment
from lemmata.checker.course.matching import Matching
from lemmata.checker.course.roster import Person
from lemmata.checker.errors import CannotRun
from lemmata.checker.submissions.platforms import Platform
from lemmata.reports.record import ExerciseResult, Results, StudentResult
from lemmata.reports.text import counted


def absentee_id(person: Person, taken: set[str]) -> str:
    return f"{person.id} (roster)" if person.id in taken else person.id


def enrol(results: Results, matching: Matching, handed_in: set[str]) -> None:
    """Give students the roster's names, and add those who handed in nothing."""
    for student in results.students:
        if person := matching.people.get(student.id):
            student.name, student.email = person.name or student.name, person.email
    for person in matching.absent:
        nothing = [ExerciseResult(i.id, "missing", 0, i.max_score) for i in results.exercises]
        most = sum(info.max_score for info in results.exercises)
        student = StudentResult(absentee_id(person, handed_in), 0, most, nothing, person.name)
        student.email, student.absent = person.email, True
        if person.id in matching.doubts:
            student.pending = "A submission that could not be matched may be the missing one."
        results.students.append(student)


def times(matching: Matching, deadline: Deadline) -> dict[str, str]:
    """When each student handed in, where a list says."""
    found = {}
    for student, person in matching.people.items():
        try:
            if person.submitted:
                found[student] = moment(person.submitted, deadline.due.tzinfo).isoformat()
        except ValueError as error:
            raise CannotRun(f"{matching.roster.table.name}, line {person.line}: {error}") from None
    return found


def await_extensions(results: Results, deadline: Deadline) -> None:
    """Leave open the total of anyone absent who may yet hand in on time."""
    for student in results.students:
        extension = deadline.extensions.get(student.id)
        if student.absent and extension and extension > datetime.now(UTC):
            student.pending = "The extension has not run out yet."


def note_unknown_times(results: Results, deadline: Deadline, platform: Platform) -> None:
    unknown = sum(not s.absent and not s.submitted_at for s in results.students)
    if unknown and deadline.per_day and platform != "canvas":  # which says who was late
        advice = (
            "Give Moodle's grading worksheet, downloaded in English, with --gradebook."
            if platform == "moodle"
            else "Give the times in a roster column called “submitted”."
        )
        results.notes.append(
            f"No time is known for {counted(unknown, 'submission')}, so no late penalty was "
            f"applied there. {advice}"
        )
