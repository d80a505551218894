"""Renders a student's own page, and one exercise's feedback for use in other pages."""

from functools import cache
from typing import Any

from markupsafe import Markup, escape

from lemmata.reports.html.drawing import draw
from lemmata.reports.html.pages import environment, render
from lemmata.reports.markup.typeset import python
from lemmata.reports.record import Excerpt, ExerciseInfo, ExerciseResult, Results, StudentResult
from lemmata.reports.summary import student_summary, withheld


def _listing(excerpt: Excerpt, coloured: bool) -> tuple[list[tuple[int, Markup]], int]:
    """Numbered lines of HTML, and how many more were left out."""
    numbers, lines, cut = student_summary.numbered_lines(excerpt)
    code = "\n".join(lines)
    return list(zip(numbers, (python(code) if coloured else escape(code)).split("\n"))), cut


@cache
def feedback_macros() -> Any:
    """The macros of `feedback.html`, ready to call."""
    return (
        environment().get_template("feedback.html").make_module({"listing": _listing, "draw": draw})
    )


def exercise_feedback(info: ExerciseInfo, result: ExerciseResult) -> str:
    """An HTML `<section>`, styled by the templates `base.css` and `feedback.css`."""
    feedback: str = feedback_macros().exercise(info, result)
    return feedback


def student_page(results_header: Results, student: StudentResult) -> str:
    """Renders a student's whole page. It does not read `results_header.students`."""
    pairs = student_summary.paired(results_header.exercises, student)
    return render(
        "student.html",
        run=results_header,
        student=student,
        pairs=pairs,
        first=student_summary.next_to_fix(pairs),
        feedback=exercise_feedback,
        withheld=results_header.withheld and withheld.for_student(results_header.withheld),
    )
