"""What a class list adds to the results: names, absences, and when work was handed in."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime

from lemmata.checker.assignment.deadlines import Deadline, moment
from lemmata.checker.course import worksheets
from lemmata.checker.course.matching import Matching
from lemmata.checker.course.roster import Person
from lemmata.checker.errors import CannotRun
from lemmata.checker.submissions import StudentFiles
from lemmata.checker.submissions.collecting.platforms import Platform
from lemmata.reports.markup.text import counted
from lemmata.reports.record import ExerciseResult, Results, StudentResult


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


def times(
    matching: Matching, people: Mapping[str, Person], deadline: Deadline, download: Platform
) -> dict[str, str]:
    """When each of `people` handed in, where the list says. Blank where it should, but does not."""
    found, roster, zone = {}, matching.roster, deadline.due.tzinfo
    for student, person in people.items():
        if roster.platform == "moodle" and (person.submitted or download == "moodle"):
            when = worksheets.time_in(person.submitted, zone)
            found[student] = when.isoformat() if when else ""
        elif person.submitted:
            try:
                found[student] = moment(person.submitted, zone).isoformat()
            except ValueError as error:
                raise CannotRun(f"{roster.table.name}, line {person.line}: {error}") from None
    return found


def extensions_granted(
    matching: Matching, people: Mapping[str, Person], deadline: Deadline
) -> dict[str, datetime]:
    """By student: the later deadlines that Moodle's worksheet shows."""
    if matching.roster.platform != "moodle":
        return {}
    cells, zone = worksheets.extensions(matching.roster.table), deadline.due.tzinfo
    dates = {
        s: worksheets.time_in(cells[p.line], zone) for s, p in people.items() if p.line in cells
    }
    return {student: date for student, date in dates.items() if date and date > deadline.due}


def on_record(people: Mapping[str, Person], handed_in: set[str]) -> set[str]:
    """Those whom a list shows as having handed in: by a time, or by the status of those who did."""
    statuses = Counter(person.status for student, person in people.items() if student in handed_in)
    submitted = {"submittedforgrading", *(status for status, _ in statuses.most_common(1))} - {""}
    return {
        student
        for student, person in people.items()
        if (person.submitted or person.status in submitted)
        and person.status != worksheets.NO_SUBMISSION
    }


def weigh_attempts(student: StudentResult, handin: StudentFiles, deadline: Deadline) -> None:
    """Leave the lateness open if the files that count came in attempts that differ in cost."""

    def penalties(times: list[str]) -> set[float]:
        moments = (moment(time, deadline.due.tzinfo) for time in times)
        return {deadline.penalty(deadline.days_late(student.id, each)) for each in moments}

    times = handin.attempt_times
    if len(times) < 2 or len(penalties(times)) < 2:
        return
    counted_times = handin.combined().work_times
    statuses = {result.status for result in student.exercises}
    statuses |= {part.status for result in student.exercises for part in result.parts}
    if "unreadable" in statuses:
        # A person may find the rest in any document since.
        counted_times = [time for time in times if time >= min(counted_times, default="")]
    if len(penalties(counted_times)) > 1:
        first, last = (counted_times[at].replace("T", " at ")[:-3] for at in (0, -1))
        note = f"Some of this work was handed in on {first}, and some on {last}."
        student.late_unknown, student.notes = True, [*student.notes, note]


def await_extensions(results: Results, deadline: Deadline) -> None:
    """Leave open the total of anyone absent who may yet hand in on time."""
    for student in results.students:
        extension = deadline.extensions.get(student.id)
        if student.absent and extension and extension > datetime.now(UTC):
            student.pending = student.pending or "The extension has not run out yet."


def note_unknown_times(results: Results, deadline: Deadline, platform: Platform) -> None:
    unknown = sum(not (s.absent or s.submitted_at or s.late_unknown) for s in results.students)
    if unknown and deadline.per_day and platform != "canvas":  # which says who was late
        advice = (
            "Give Moodle's grading worksheet with --gradebook."
            if platform == "moodle"
            else "Give the times in a roster column called “submitted”."
        )
        results.notes.append(
            f"No time is known for {counted(unknown, 'submission')}, so no late penalty was "
            f"applied there. {advice}"
        )
