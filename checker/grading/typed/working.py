"""Marks working: a chain of steps, or a table filled in by hand."""

from typing import Any

import sympy as sp

from lemmata.checker.grading.typed.marks import Mark
from lemmata.checker.maths import Unreadable, check_derivation, mark_trace, read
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
    # Steps are told apart as written: SymPy would make "expand, then cancel" a single one.
    worked = {step.spelling: _form(part, step.text) for step in chain.steps if not step.restates}
    forms = [form for form in worked.values() if form is not None]
    goal = _form(part, check_derivation(part.expected, part.start, part.variables).last)
    if goal not in forms and not (part.finished and any(map(part.finished, forms))):
        return Mark("wrong", shown, "Every step is sound, but none has the form that is asked for.")
    if len(forms) < part.steps:
        return Mark("wrong", shown, f"Show how you get there, in at least {part.steps} steps.")
    return Mark("correct", shown)


def _form(part: Derivation, text: str) -> Any:
    try:
        value = read(text, part.variables).value
    except Unreadable:
        return None
    return value.canonical if isinstance(value, sp.Rel) else sp.sympify(value, strict=True)


def mark_table(part: Trace, text: str, table: Any) -> Mark:
    """Follow-through applies to the right table. Any other must be matched row for row."""
    step = part.step if table is part.expected else lambda index, _: table[index]
    try:
        marks = mark_trace(text, part.start, step, part.rows, decimal_places=part.decimal_places)
    except Unreadable as problem:
        return Mark.unreadable(problem)
    shown = stacked([row.latex for row in marks.rows if row.latex])
    faults = [(number, row) for number, row in enumerate(marks.rows, 1) if not row.earned]
    if not faults:
        extra = f"Only the first {part.rows} rows were marked." if marks.extra else ""
        return Mark("correct", shown, extra)
    sentences = []
    for number, row in faults[:3]:
        if row.status == "missing":
            sentences.append(f"The table stops after {number - 1} of {part.rows} rows.")
            break
        columns = " and ".join(part.columns[column] for column in row.wrong)
        sentences.append(f"Row {number}: {row.message or f'check {columns}.'}")
    if any(row.status == "follows" for row in marks.rows):
        sentences.append("Later rows that follow from yours keep their marks.")
    status: Status = "wrong" if shown else "unreadable"
    # Follow-through rewards working: a row copied down the page has earned only its first place.
    copied = len({row.values for row in marks.rows if row.values}) == 1
    earned = sum(row.status == "right" for row in marks.rows[:1]) if copied else marks.earned
    return Mark(status, shown, " ".join(sentences), faults[0][1].position, earned / part.rows)
