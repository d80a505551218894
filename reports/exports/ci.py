"""Marks for a CI service: JUnit XML, and a job summary in Markdown."""

import re
from collections.abc import Iterable, Iterator

from lemmata.reports.exports.junit import Case, junit_xml
from lemmata.reports.markup.text import counted, one_line, visible
from lemmata.reports.record import ExerciseInfo, ExerciseResult, Results
from lemmata.reports.summary import student_summary
from lemmata.reports.summary.class_summary import OUTCOMES, summarise
from lemmata.reports.summary.own_work import Feedback, readiness
from lemmata.reports.terminal.class_results import show_class
from lemmata.reports.terminal.plain_feedback import captured, feedback_text

MOST_BYTES = 900_000  # GitHub drops a summary of more than 1 MiB


def own_cases(feedback: Feedback) -> list[Case]:
    cases = []
    for info, result in feedback.pairs:
        marked = info.id not in feedback.unmarked
        detail = "" if result.status == "correct" else feedback_text(info, result, marked=marked)
        cases.append(_case(info, result, detail, marked))
    return cases


def _case(info: ExerciseInfo, result: ExerciseResult, detail: str, marked: bool = True) -> Case:
    """An open mark is neither a pass nor a failure, and a fault of ours is an error."""
    if result.status == "correct":
        return Case(info.id, "passed")
    words = ", ".join(filter(None, _outcome(result, marked)))
    message = f"{words}. {student_summary.headline(info, result)}".strip()
    if result.status == "review":
        return Case(info.id, "error" if result.our_fault else "skipped", message, detail)
    return Case(info.id, "failure", message, detail)


def _outcome(result: ExerciseResult, marked: bool) -> tuple[str, str]:
    if marked:
        return student_summary.verdict(result)[0], student_summary.mark(result)
    return readiness(result)[0], ""


def as_junit(run: Results | Feedback) -> bytes:
    """A suite for each student. In a class, the full feedback is left to their pages."""
    if isinstance(run, Feedback):
        return junit_xml(run.results.title, {run.results.title: own_cases(run)})
    suites = {
        student.id: [
            _case(i, r, r.message) for i, r in student_summary.paired(run.exercises, student)
        ]
        for student in run.students
    }
    return junit_xml(run.title, suites)


def as_summary(run: Results | Feedback) -> bytes:
    """Whatever may come from a student stands in a fenced block, where nothing is markup."""
    if isinstance(run, Feedback):
        title, blocks = run.results.title, _own_work(run)
    else:
        title, blocks = run.title, _whole_class(run)
    summary = f"## {_escaped(title)}\n".encode()
    for block in map(str.encode, blocks):
        if len(summary) + len(block) > MOST_BYTES:
            return summary + b"\nThe rest is too long to show here.\n"
        summary += b"\n" + block + b"\n"
    return summary


def _own_work(feedback: Feedback) -> Iterator[str]:
    student = feedback.results.students[0]
    if not feedback.unmarked:
        yield f"**Total: {student_summary.total(student)}**"
    rows = ((i.title, *_outcome(r, i.id not in feedback.unmarked)) for i, r in feedback.pairs)
    yield _table(("Exercise", "Result", "Marks"), rows)
    if remarks := student_summary.remarks_on(student):
        yield _fenced("\n".join(remarks))
    for (info, _), case in zip(feedback.pairs, own_cases(feedback)):
        if case.result != "passed":
            yield f"### {_escaped(info.title)}\n\n{_fenced(case.detail or case.message)}"


def _whole_class(results: Results) -> Iterator[str]:
    yield _fenced(captured(show_class, results))
    rows = (
        (
            each.info.title,
            "–" if each.mean is None else f"{each.mean:.0%}",
            *(str(each.outcomes[kind]) for kind in OUTCOMES),
        )
        for each in summarise(results).difficulties
    )
    yield f"### {counted(len(results.exercises), 'exercise')}, hardest first"
    yield _table(("Exercise", "Mean", *OUTCOMES.values()), rows)


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [f"| {' | '.join(map(_escaped, row))} |" for row in [headings, *rows]]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~#@!:]", r"\\\g<0>", one_line(text))


def _fenced(text: str) -> str:
    text = visible(text)
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
