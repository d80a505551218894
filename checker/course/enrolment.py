"""Adds to the results what a class list says: names, absences, and when work was handed in."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from lemmata.checker.assignment.deadlines import Deadline, moment
from lemmata.checker.course import worksheets
from lemmata.checker.course.matching import Matching
from lemmata.checker.course.policy import WhyOpen
from lemmata.checker.submissions import StudentFiles
from lemmata.checker.submissions.collecting.platforms import Platform
from lemmata.reports.markup.text import counted
from lemmata.reports.record import ExerciseResult, Results, StudentResult


def enrol(results: Results, roster: Matching, handed_in: Container[str]) -> None:
    """Gives students the roster's names, and adds those who handed in nothing."""
    for student in results.students:
        if person := roster.people.get(student.id):
            student.name, student.email = person.name or student.name, person.email
    for id, person in roster.people.items():
        if id not in handed_in:
            nothing = [ExerciseResult(i.id, "missing", 0, i.max_score) for i in results.exercises]
            student = StudentResult(id, 0, 0, [], person.name, email=person.email, absent=True)
            student.pending = WhyOpen.UNMATCHED if person.id in roster.doubts else ""
            results.students.append(student.with_exercises(nothing))


def times(lists: Sequence[Matching], deadline: Deadline, download: Platform) -> dict[str, str]:
    """Returns when each student handed in, by the first list that says.

    The time is empty where Moodle's worksheet should give one, but none can be read.
    """
    found: dict[str, str] = {}
    zone = deadline.due.tzinfo
    for each in lists:
        for student, person in each.people.items():
            if each.roster.platform == "moodle" and (person.submitted or download == "moodle"):
                when = worksheets.time_in(person.submitted, zone)
            elif person.submitted:
                try:
                    when = moment(person.submitted, zone)
                except ValueError as error:
                    each.roster.table.refuse(person.row, str(error))
            else:
                continue
            found[student] = found.get(student) or (when.isoformat() if when else "")
    return found


def extensions_granted(lists: Sequence[Matching], deadline: Deadline) -> dict[str, datetime]:
    """Returns the later deadlines that Moodle's worksheet shows, by the first list that says."""
    found: dict[str, datetime] = {}
    for each in (each for each in lists if each.roster.platform == "moodle"):
        dates = worksheets.extensions(each.roster.table, deadline.due.tzinfo)
        for student, person in each.people.items():
            if (date := dates.get(person.row.line)) and date > deadline.due:
                found.setdefault(student, date)
    return found


def on_record(listed: Matching, handed_in: Container[str]) -> set[str]:
    """Returns those whom a list shows as having handed in, by a time or by their status."""
    statuses = Counter(p.status for student, p in listed.people.items() if student in handed_in)
    # In another language, the status that means "submitted" is the usual one of those who did.
    submitted = {"submittedforgrading", *(status for status, _ in statuses.most_common(1))} - {""}
    possible = {s: p for s, p in listed.people.items() if p.status != worksheets.NO_SUBMISSION}
    return {student for student, p in possible.items() if p.submitted or p.status in submitted}


def weigh_attempts(student: StudentResult, handin: StudentFiles, deadline: Deadline) -> None:
    """Leaves lateness open if the files that count came in attempts whose penalties differ."""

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
        student.late_unknown = True
        student.notes = [*student.notes, note]


def apply_extensions(results: Results, deadline: Deadline) -> Deadline:
    """Returns the deadline with each group's longest extension given to all its members.

    The total of anyone absent who may yet hand in on time is left open.
    """
    longest, extensions, now = {}, dict(deadline.extensions), datetime.now(UTC)
    for student in sorted(results.students, key=lambda student: deadline.due_for(student.id)):
        if student.group and student.id in extensions:
            longest[student.group] = extensions[student.id]
    extensions |= {s.id: longest[s.group] for s in results.students if s.group in longest}
    for student in results.students:
        if student.absent and extensions.get(student.id, now) > now:
            student.pending = student.pending or WhyOpen.EXTENDED
    return replace(deadline, extensions=extensions)


def note_unknown_times(results: Results, deadline: Deadline, platform: Platform) -> None:
    unknown = sum(not (s.absent or s.submitted_at or s.late_unknown) for s in results.students)
    if unknown and deadline.per_day and platform != "canvas":  # Canvas's zip says who was late
        advice = "Give the times in a roster column called “submitted”."
        if platform == "moodle":
            advice = "Give Moodle's grading worksheet with --gradebook."
        results.notes.append(
            f"No time is known for {counted(unknown, 'submission')}, so no late penalty was "
            f"applied there. {advice}"
        )
