"""Who may still submit, and who may see what."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from lemmata.checker.assignment import Settings, When
from lemmata.checker.course.deadlines import Deadline
from lemmata.checker.web import limits


class Sight(IntEnum):
    """How much of a submission's result its author is shown."""

    NOTHING = 0
    MARKS = 1  # right or wrong, and no word on why
    ANSWERS = 2  # typed answers in full; code by its mark alone
    EVERYTHING = 3  # the graded cases too


@dataclass(frozen=True)
class Standing:
    refusal: str  # why they cannot submit now, if they cannot
    late: bool  # whether their deadline has passed
    sight: Sight


def standing(
    settings: Settings,
    deadline: Deadline | None,
    student: str,
    *,
    submitted: int,
    closed: bool,
    now: datetime,
) -> Standing:
    """`closed` is the instructor's doing. Nobody who has been shown a result "after the deadline"
    can submit again, and nobody is shown one while a classmate's extension runs. Nor is anyone
    shown the answers while a classmate could hand them in late and earn something.
    """
    late = bool(deadline and deadline.days_late(student, now))
    refusal = ""
    if closed:
        refusal = "Your instructor has closed this assignment."
    elif deadline and late and (submitted or not deadline.per_day):
        refusal = "The deadline has passed."
    elif submitted >= (settings.attempts or limits.SUBMISSIONS):
        refusal = "You have used all your attempts."
    finished = bool(refusal) and (closed or is_past_for_all(deadline, now))
    over = finished and (closed or not late_work_counts(deadline, now))

    def shown(when: str, due: bool) -> bool:
        return when != "never" and (due or (when == "at once" and (finished or submitted > 0)))

    marks, answers = when_shown(settings)
    if shown(answers, over):
        sight = Sight.EVERYTHING if over else Sight.ANSWERS
    else:
        sight = Sight.MARKS if shown(marks, finished) else Sight.NOTHING
    return Standing(refusal, late, sight)


def when_shown(settings: Settings) -> tuple[When, When]:
    """The marks, and the expected answers, which would give the marks away."""
    if settings.show_marks == "never":
        return "never", "never"
    answers = settings.show_answers
    return answers if answers == "at once" else settings.show_marks, answers


def late_work_counts(deadline: Deadline | None, now: datetime) -> bool:
    if not deadline or not deadline.per_day:
        return False
    return deadline.penalty(_fewest_days_late(deadline, now)) < 100


def is_past_for_all(deadline: Deadline | None, now: datetime) -> bool:
    return deadline is not None and _fewest_days_late(deadline, now) > 0


def _fewest_days_late(deadline: Deadline, now: datetime) -> int:
    return min(deadline.days_late(student, now) for student in ["", *deadline.extensions])
