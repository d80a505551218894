"""Explains what students' pages leave out, both to students and to their instructor."""

from lemmata.reports.markup.text import moment
from lemmata.reports.record import Withheld
from lemmata.reports.summary.page_names import INSTRUCTOR_FOLDER

_WHAT = {
    "marks": "the marks and the feedback",
    "answers": "the expected answers, their explanations and the graded inputs",
    "inputs": "the graded inputs",
}


def for_student(withheld: Withheld) -> str:
    why = "" if withheld.why == "never" else ", since others may still hand in work"
    inputs = "" if withheld.what == "marks" else " Any failing input shown is a practice one."
    return f"This page leaves out {_WHAT[withheld.what]}{why}.{inputs}"


def for_instructor(withheld: Withheld) -> str:
    setting = "show_marks" if withheld.what == "marks" else "show_answers"
    early = "or with --release if you will take no more work."
    if withheld.why == "never":
        why = f'the assignment says {setting} = "never". To release them, delete that line.'
    elif withheld.why == "deadline":
        last = moment(withheld.last_deadline)
        why = f"the last deadline is {last}. To release them, grade again after it, {early}"
    else:
        why = (
            f"work can still earn marks, even after the last deadline of "
            f"{moment(withheld.last_deadline)}. To release them, grade again once the late "
            f"penalty has reached 100%, {early}"
        )
    return (
        f"Students' pages and feedback.zip leave out {_WHAT[withheld.what]}, because {why} "
        f"Your own copies, in {INSTRUCTOR_FOLDER}/, show everything."
    )
