"""Marks working: a chain of steps, or a table filled in by hand."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from lemmata.checker.grading.typed.marks import Mark
from lemmata.checker.maths import RowMark, Step, Unreadable, check_derivation, mark_trace
from lemmata.checker.maths.judgement.diagnosis import listed
from lemmata.exercises.kit import Derivation, Trace
from lemmata.reports.record import Status


def stacked(lines: list[str]) -> str:
    return r"\begin{array}{l}" + r" \\ ".join(lines) + r"\end{array}" if any(lines) else ""


def mark_derivation(part: Derivation, text: str) -> Mark:
    chain = check_derivation(text, part.start, part.variables)
    shown = stacked([step.latex for step in chain.steps if step.latex])
    if chain.broken and chain.broken_at is not None:
        mark = Mark.of(chain.broken.comparison)
        return mark._replace(read_as=shown, message=f"Step {chain.broken_at + 1}: {mark.message}")
    model = check_derivation(part.expected, part.start, part.variables).steps
    goal = model[-1]
    # Steps are told apart as written: SymPy would make "expand, then cancel" a single one.
    worked = [step for step in chain.steps if not step.restates and step.value is not None]
    if not worked:
        return Mark("wrong", shown, "This only restates the question. Work on from there.")
    if not any(_reaches(step, goal, part) for step in worked):
        return Mark("wrong", shown, "Every step is sound, but none has the form that is asked for.")
    if len({step.spelling for step in worked}) < part.steps:
        message = f"Show how you get there, in at least {part.steps} different steps."
        return Mark(
            "wrong",
            shown,
            f"{message} Copying the question is not one of them."
            if len(worked) < len(chain.steps)
            else message,
        )
    if not _shows_working(chain.steps, goal, part) and _shows_working(model, goal, part):
        return Mark("wrong", shown, "These are all forms of the result. Show where it comes from.")
    return Mark("correct", shown)


def _shows_working(steps: Sequence[Step], goal: Step, part: Derivation) -> bool:
    """Whether any step is more than the result in another form."""
    return any(
        not (_reaches(step, goal, part) or _is_rescaled(step, goal, part))
        if step.value is not None and not step.is_aside
        else not (step.is_aside and step.restates)
        for step in steps
    )


def _is_rescaled(step: Step, goal: Step, part: Derivation) -> bool:
    """`7θ = 4` says no more than `θ = 4/7`, where the equation had first to be worked out."""
    if not (isinstance(part.start, sp.Eq) and part.start.has(sp.Derivative)):
        return False

    def terms(value: Any) -> list[Any]:
        sides = {side for link in value.atoms(sp.Eq) for side in link.args}
        return [term for side in sides for term in sp.Add.make_args(side) if term != 0]

    mine = terms(step.value)
    is_short = 0 < len(mine) <= len(terms(goal.value))
    return step.is_tidy and is_short and not any(term.has(sp.Add) for term in mine)


def _reaches(step: Step, goal: Step, part: Derivation) -> bool:
    if step.is_aside or not (step.is_tidy or step.spelling == goal.spelling):
        return False
    mine, right = _signings(step.value), _signings(goal.value)
    return bool(mine & right or (part.finished and any(map(part.finished, mine))))


def _signings(value: Any) -> set[Any]:
    """As typed, and with the signs of its brackets as SymPy has them: a(1 − b) is −a(b − 1)."""
    if isinstance(value, sp.Rel):
        return {value.canonical}
    value = sp.sympify(value, strict=True)
    return {value, sp.signsimp(value, evaluate=False)} if isinstance(value, sp.Mul) else {value}


def mark_table(part: Trace, text: str, table: Any) -> Mark:
    """Follow-through applies to the right table. Any other must be matched row for row."""
    step = part.step if table is part.expected else lambda index, _: table[index]
    try:
        marks = mark_trace(
            text,
            part.start,
            step,
            part.rows,
            decimal_places=part.decimal_places,
            columns=part.columns,
        )
    except Unreadable as problem:
        return Mark.unreadable(problem)
    shown = stacked([row.latex for row in marks.rows if row.latex])
    faults = [(number, row) for number, row in enumerate(marks.rows, 1) if not row.earned]
    if not faults:
        extra = f"Only the first {part.rows} rows were marked." if marks.extra else ""
        return Mark("correct", shown, extra)
    end = max((n for n, row in enumerate(marks.rows, 1) if row.status != "missing"), default=0)
    sentences = [_fault(number, row, part) for number, row in faults[:3] if number <= end]
    if end < part.rows:
        sentences.append(f"The table stops after {end} of {part.rows} rows.")
    # Follow-through rewards working: a row copied down the page has earned only its first place.
    copied = len({row.values for row in marks.rows if row.values}) == 1
    if not copied and any(row.status == "follows" for row in marks.rows):
        sentences.append("Later rows that follow from yours keep their marks.")
    status: Status = "wrong" if shown else "unreadable"
    earned = sum(row.status == "right" for row in marks.rows[:1]) if copied else marks.earned
    return Mark(status, shown, " ".join(sentences), faults[0][1].position, earned / part.rows)


def _fault(number: int, row: RowMark, part: Trace) -> str:
    if row.status == "missing":
        return f"Row {number} is missing."
    if row.message:
        return f"Row {number}: {row.message}"
    columns = listed([part.columns[column] for column in row.wrong])
    if row.is_rounded and part.decimal_places is None:
        return f"Row {number}: give {columns} exactly, as a fraction if need be."
    if row.is_rounded:
        return f"Row {number}: give {columns} to {part.decimal_places} decimal places."
    return f"Row {number}: check {columns}."
