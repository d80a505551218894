"""Marks a derivation: a chain of steps."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import sympy as sp

from lemmata.checker import maths
from lemmata.checker.grading.typed.marks import Mark
from lemmata.checker.maths import (
    Step,
    Unreadable,
    compare,
    read,
)
from lemmata.exercises.kit import Derivation


def stacked(lines: list[str]) -> str:
    return r"\begin{array}{l}" + r" \\ ".join(lines) + r"\end{array}" if any(lines) else ""


@lru_cache(256)  # each student meets the model chain, and every mistaken one
def checked(part: Derivation, text: str) -> maths.Derivation:
    return maths.check_derivation(text, part.start, part.variables)


def mark_derivation(part: Derivation, text: str) -> Mark:
    chain = checked(part, text)
    shown = stacked([step.latex for step in chain.steps if step.latex])
    if chain.broken_at is not None:
        mark = Mark.of(chain.steps[chain.broken_at].comparison)
        return mark._replace(read_as=shown, message=f"Step {chain.broken_at + 1}: {mark.message}")
    model = checked(part, part.expected).steps
    goal = model[-1]
    # Steps are told apart as written: SymPy would make "expand, then cancel" a single one.
    worked = [step for step in chain.steps if not step.restates and step.value is not None]
    if not worked:
        return Mark("wrong", shown, "This only restates the question. Work on from there.")
    if not any(_reaches(step, goal, part) for step in worked):
        return Mark("wrong", shown, "Every step is sound, but none has the form that is asked for.")
    if len({step.spelling for step in worked}) < part.steps:
        message = f"Show how you get there, in at least {part.steps} different steps."
        if len(worked) < len(chain.steps):
            message += " Copying the question is not one of them."
        return Mark("wrong", shown, message)
    if not _shows_working(chain.steps, goal, part) and _shows_working(model, goal, part):
        return Mark("wrong", shown, "These are all forms of the result. Show where it comes from.")
    return Mark("correct", shown)


def mark_slip(part: Derivation, text: str, mistaken: str) -> Mark:
    """Correct if the first broken step is the one in a `mistaken` chain."""
    theirs, ours = checked(part, text).broken, checked(part, mistaken).broken
    with suppress(Unreadable):
        if theirs and ours:
            slip = read(ours.text, part.variables).value
            return Mark.of(compare(theirs.text, slip, part.variables))
    return Mark("wrong")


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
