"""Decides who may still submit, and who may see what."""

from dataclasses import dataclass
from datetime import datetime

from lemmata.checker.assignment.deadlines import Deadline
from lemmata.checker.assignment.model import Settings
from lemmata.checker.course.release import Release, fewest_days_late, released
from lemmata.checker.web import limits


@dataclass(frozen=True)
class Permissions:
    """What one student may do and see just now."""

    refusal: str  # why they cannot submit now, if they cannot
    late: bool  # whether their deadline has passed
    release: Release


def permissions_of(
    settings: Settings,
    deadline: Deadline | None,
    student: str,
    submitted: int,
    closed: bool,
    now: datetime,
) -> Permissions:
    """Works out the permissions of a student who has `submitted` that many times.

    `closed` is true if the instructor has closed the assignment. Whoever may yet make a first
    attempt sees nothing.
    """
    late = bool(deadline and deadline.days_late(student, now))
    refusal = ""
    if closed:
        refusal = "Your instructor has closed this assignment."
    elif deadline and late and (submitted or not deadline.per_day):
        refusal = "The deadline has passed."
    elif submitted >= (settings.attempts or limits.SUBMISSIONS):
        refusal = "You have used all your attempts."
    is_over = bool(refusal) and (closed or fewest_days_late(deadline, now) > 0)
    release = released(settings, deadline, now, closed=closed)
    return Permissions(refusal, late, release if submitted or is_over else Release.NOTHING)
