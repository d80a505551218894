"""Feedback on one's own work in a terminal. With private exercises it shows no marks for them."""

from rich.console import Console
from rich.text import Text

from lemmata.exercises.bank import bank_files
from lemmata.reports import standing, terminal
from lemmata.reports.record import ExerciseInfo, ExerciseResult, PartResult
from lemmata.reports.terminal import COLOURS, LABEL_WIDTH, LINE_LENGTH, SIGNS, _plain
from lemmata.reports.text import one_line
from lemmata.reports.tryout import Feedback, readiness


def show_prose(console: Console, markdown: str) -> None:
    console.print(terminal._prose(markdown), width=min(console.width, LINE_LENGTH))


def show_own_work(console: Console, feedback: Feedback) -> None:
    first = standing.next_to_fix(feedback.pairs)
    if feedback.unmarked:
        _show_tried(console, feedback)
    else:
        terminal.show_feedback(console, feedback.results, feedback.results.students[0])
    if first and first[1].status != "missing" and first[0].id in bank_files():
        console.print(_plain(f"For a hint: lemmata hint {first[0].id}", "dim"))


def _show_tried(console: Console, feedback: Feedback) -> None:
    if first := standing.next_to_fix(feedback.pairs):
        in_full = _show_unready if first[0].id in feedback.unmarked else terminal._show_in_full
        in_full(console, *first)
    rows = []
    for info, result in feedback.pairs:
        tried = info.id in feedback.unmarked
        words, tone = readiness(result) if tried else standing.verdict(result)
        lines = [standing.headline(info, result)]
        if tried and result.status == "review":
            lines += (
                f"{p.name}: {terminal._formula(p.read_as)}" for p in result.parts if p.read_as
            )
        label = _plain(f"{SIGNS[tone]} {info.id}", COLOURS[tone])
        rows.append((label, Text(words), _plain("\n".join(lines))))
    console.print(terminal._grid(*rows))
    student = feedback.results.students[0]
    unread = [f"{one_line(f.name)} was not read: {f.unread}" for f in student.files if f.unread]
    console.print()
    for note in [*unread, *student.notes]:
        console.print(_plain(note, "yellow"))


def _show_unready(console: Console, info: ExerciseInfo, result: ExerciseResult) -> None:
    console.print(_plain(f"Next: {one_line(info.title)}", "bold"))
    if result.message:
        console.print(_plain(result.message))
    if result.status == "missing":
        console.print(_plain(f"To read the exercise: lemmata show {info.id}", "dim"))
    for key in result.mistakes:
        show_prose(console, standing.mistake(info, key).hint)
    if result.counterexample:
        terminal._show_failure(console, result.counterexample, 0)
    for excerpt in result.code:
        if excerpt.marked_line:
            console.print(Text(), terminal._listing(excerpt), sep="\n")
    for part in result.parts if result.status != "missing" else ():
        if part.status != "review":
            _show_part(console, part)
    console.print()


def _show_part(console: Console, part: PartResult) -> None:
    console.print(_plain(f"\n{part.name}", "bold"))
    console.print(
        terminal._facts(
            question=terminal._prose(part.prompt),
            you_typed=terminal._typed(part, console.width - LABEL_WIDTH - 2),
            problem=_plain(part.message),
        )
    )
