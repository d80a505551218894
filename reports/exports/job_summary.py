"""A CI job's summary, in Markdown.

Whatever may come from a student stands in a fenced block, where nothing is markup.
"""

import re
from collections.abc import Iterable, Mapping

from lemmata.reports.exports.junit import own_work_cases
from lemmata.reports.markup.text import counted, one_line, visible
from lemmata.reports.record import Results
from lemmata.reports.summary import student_summary
from lemmata.reports.summary.class_summary import OUTCOMES, summarise
from lemmata.reports.summary.own_work import Feedback, verdict_and_mark

MOST_BYTES = 900_000  # GitHub drops a summary of more than 1 MiB


def own_work_summary(feedback: Feedback, details: Mapping[str, str]) -> bytes:
    """The summary of `lemmata check`. `details` is each exercise's feedback as text, by id."""
    student = feedback.results.students[0]
    blocks = [] if feedback.unmarked else [f"**Total: {student_summary.total(student)}**"]
    rows = (
        (info.title, *verdict_and_mark(result, info.id not in feedback.unmarked))
        for info, result in feedback.pairs
    )
    blocks.append(_table(("Exercise", "Result", "Marks"), rows))
    if remarks := student_summary.remarks_on(student):
        blocks.append(_fenced("\n".join(remarks)))
    for (info, _), case in zip(feedback.pairs, own_work_cases(feedback, details)):
        if case.result != "passed":
            blocks.append(f"### {_escaped(info.title)}\n\n{_fenced(case.detail or case.message)}")
    return _document(feedback.results.title, blocks)


def class_summary(results: Results, overview: str) -> bytes:
    """The summary of `lemmata grade`: `overview`, which is plain text, and a table of exercises."""
    rows = (
        (
            each.info.title,
            "–" if each.mean is None else f"{each.mean:.0%}",
            *(str(each.outcomes[kind]) for kind in OUTCOMES),
        )
        for each in summarise(results).difficulties
    )
    heading = f"### {counted(len(results.exercises), 'exercise')}, hardest first"
    table = _table(("Exercise", "Mean", *OUTCOMES.values()), rows)
    return _document(results.title, [_fenced(overview), heading, table])


def _document(title: str, blocks: list[str]) -> bytes:
    summary = f"## {_escaped(title)}\n".encode()
    for block in map(str.encode, blocks):
        if len(summary) + len(block) > MOST_BYTES:
            return summary + b"\nThe rest is too long to show here.\n"
        summary += b"\n" + block + b"\n"
    return summary


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [f"| {' | '.join(map(_escaped, row))} |" for row in [headings, *rows]]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~#@!:]", r"\\\g<0>", one_line(text))


def _fenced(text: str) -> str:
    text = visible(text)
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
