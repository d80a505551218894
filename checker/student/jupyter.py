"""Lemmata in a notebook. In a plain script the same calls print to the terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from lemmata.checker.errors import CannotRun
from lemmata.checker.grading import variants
from lemmata.checker.student import handout as handouts
from lemmata.checker.student import hints
from lemmata.checker.student.session import Session
from lemmata.reports.html import notebook_output
from lemmata.reports.markup.text import visible
from lemmata.reports.summary.own_work import Feedback


class Outcome:
    """True if everything passed. The feedback has been shown, so it displays as nothing."""

    def __init__(self, feedback: Feedback | None = None) -> None:
        self.results = feedback.results.students[0].exercises if feedback else []
        self._passed = bool(feedback and feedback.passed)

    def __bool__(self) -> bool:
        return self._passed

    def __repr__(self) -> str:
        return f"<{'passed' if self else 'not passed'}>"

    def _ipython_display_(self) -> None:
        pass


def begin(handout: str) -> None:
    """Take up the exercises of a hand-out. Its first cells call this."""
    with _explained():
        if not (unpacked := handouts.carried_by([handout.encode()])):
            raise CannotRun("This line has been changed. Copy it again from the hand-out.")
        _session().begin(unpacked)


def check(function: Callable[..., Any], exercise: str = "") -> Outcome:
    """Check a function, for the exercise that asks for its name or else has the id `exercise`."""
    with _explained():
        if not callable(function):
            raise CannotRun("Pass the function itself, without calling it: lemmata.check(sigmoid)")
        session = _session()
        exercise = exercise or session.exercise_for(function, sys._getframe(1).f_globals)
        return _shown(session.check_function(function, exercise))
    return Outcome()


def check_notebook(path: str | Path | None = None) -> Outcome:
    """Check the saved notebook as it will be read for marks."""
    with _explained():
        return _shown(_session().check_saved(Path(path) if path else None), summary=True)
    return Outcome()


def show(exercise: str) -> None:
    """Show an exercise's statement, with your own numbers."""
    with _explained():
        paper, entry = _session().paper.having(exercise)
        info = paper.info(entry)
        _say(info.statement if paper.varies(entry) else f"**{info.title}**\n\n{info.statement}")


def hint(exercise: str | None = None, *, solution: bool = False) -> None:
    """Show the next hint, by default for what was last checked, or else a worked solution."""
    with _explained():
        asking = 'lemmata.hint("{}", solution=True)'
        _say(hints.hint(_session().paper, exercise, solution=solution, asking=asking))


def answers(line: str, body: str) -> None:
    """The `%%answers` magic."""
    with _explained():
        session, cell = _session(), f"%%answers {line}".rstrip() + f"\n{body}"
        ids = list(session.read_cell(cell))
        if variants.SECTION in ids:
            ids.remove(variants.SECTION)
            _record_variant(session, cell)
        elif not ids:
            raise CannotRun("Write the exercise's id above its answers, such as [and-gate].")
        if ids:
            _shown(session.check_answers(cell, ids))


def _record_variant(session: Session, cell: str) -> None:
    """Only a cell's text is graded, so the numbers are withheld until it holds the variant."""
    due = session.record_variant(cell)
    if session.paper.variant:
        _say(f"Your variant is `{due}`. Keep this cell as it is.")
        return
    line = f"{variants.KEY} = {due}"
    rows = [row for row in cell.rstrip().split("\n") if not row.lstrip().startswith(variants.KEY)]
    heading = next((n for n, row in enumerate(rows) if variants.SECTION in row.casefold()), 0)
    rows.insert(heading + 1, line)
    session.shell.set_next_input("\n".join(rows), replace=True)
    _say(
        f"One more step. If it is not there now, add the line `{line}` to this cell. Run it again."
    )


@cache
def _session() -> Session:
    return Session(sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None)


@contextmanager
def _explained() -> Iterator[None]:
    """In a notebook a traceback would bury the message, and stop the cells below."""
    try:
        yield
    except CannotRun as error:
        if not _session().shell:
            raise
        message = str(error)
        _display(notebook_output.problem(message), lambda console: console.print(visible(message)))


def _shown(feedback: Feedback, summary: bool = False) -> Outcome:
    from lemmata.reports.terminal.own_work import show_own_work

    _display(
        notebook_output.feedback(feedback, summary),
        lambda console: show_own_work(console, feedback),
    )
    return Outcome(feedback)


def _say(markdown: str) -> None:
    from lemmata.reports.terminal.feedback import show_prose

    _display(notebook_output.prose(markdown), lambda console: show_prose(console, markdown))


def _display(html: str, write: Callable[[Any], None]) -> None:
    from rich.console import Console

    from lemmata.reports.terminal.plain_feedback import captured

    if shell := _session().shell:
        shell.display_pub.publish({"text/html": html, "text/plain": captured(write)})
    else:
        write(Console(markup=False, highlight=False, emoji=False, force_jupyter=False))
