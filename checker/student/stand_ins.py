"""A hand-out as an assignment again. Private exercises have stand-ins, which know no answers."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lemmata.checker.assignment.model import Assignment, Entry, Settings
from lemmata.checker.errors import CannotRun
from lemmata.checker.student import handout as public
from lemmata.exercises import bank, kit

MEMBERS = 12  # of the set that stands in for any set, so that `{1,2}` is not read as {1.2}


@dataclass(kw_only=True, eq=False, repr=False)
class CodeStandIn(kit.CodeExercise):
    """Its solution takes the number of an example, and gives the result that the statement does."""

    held: public.PublicCode

    @property
    def starter(self) -> str:
        return self.held.starter

    @cached_property
    def full_statement(self) -> str:
        return self.statement


class TypedStandIn(kit.TypedExercise):
    """Its expected answers have the right shape, and arbitrary values.

    `also_right` names the parts for which an answer of another shape can be right.
    """


def is_stand_in(entry: Entry) -> bool:
    return isinstance(entry.source, CodeStandIn | TypedStandIn)


def as_assignment(handout: public.Handout) -> Assignment:
    entries = []
    for item in handout.items:
        if isinstance(item, public.PublicCode):
            entries.append(Entry(_code(item), Path(), item.points))
        elif isinstance(item, public.PublicTyped):
            entries.append(Entry(_typed(item), Path(), item.points))
        elif item.id in bank.bank_files():
            entries.append(Entry(item.id, bank.bank_files()[item.id], item.points))
        else:
            raise CannotRun(f"This version of Lemmata lacks {item.id}. Install your course's.")
    key = handout.variant_key
    ids = [entry.id for entry in entries]
    settings = Settings(handout.title, ids, handout.allow_imports, variants=key or key is not None)
    return Assignment(settings, entries)


def _code(item: public.PublicCode) -> CodeStandIn:
    def solution(example: int) -> Any:
        return item.examples[example].result

    solution.__name__ = item.function
    return CodeStandIn(
        held=item,
        id=item.id,
        title=item.title,
        statement=item.statement,
        solution=solution,
        inputs=kit.seeded(lambda rng: {}),
        examples=(),
        returns=item.returns,
        absolute=item.absolute,
        relative=item.relative,
        # Where several results are right, only the shape can be held against one.
        accepts=None if item.one_right_result else lambda: True,
        banned=item.banned,
        seconds=item.seconds,
    )


def _typed(item: public.PublicTyped) -> TypedStandIn:
    def question(held: public.PublicQuestion) -> kit.Question:
        parts = list(map(_part, held.parts))
        others = [kit.Reading({part.name: None}) for part in held.parts if part.other_shapes]
        return kit.Question(held.statement, parts, also_right=others)

    variants = [{"held": held} for held in item.variants]
    return TypedStandIn(id=item.id, title=item.title, question=question, variants=variants)


def _part(held: public.PublicPart) -> kit.parts.Part:
    value = _arbitrary(held.shape, list(held.variables))
    common: dict[str, Any] = {"name": held.name, "prompt": held.prompt, "weight": held.weight}
    numeric: dict[str, Any] = common | {"expected": value, "components": held.components}
    places = held.decimal_places
    match held.kind:
        case "formula":
            return kit.Formula(**numeric, variables=held.variables, bound=held.bound)
        case "number":
            figures = held.significant_figures
            numeric |= {"bound": held.bound, "side": held.side, "units": held.units}
            return kit.Number(**numeric, significant_figures=figures, decimal_places=places)
        case "witness":
            return kit.Witness(**numeric, flaw=lambda: "", any_rows=held.any_rows, units=held.units)
        case "choice":
            return kit.Choice(**common, expected=() if held.several else "", options=held.options)
        case "derivation":
            variables = held.variables
            return kit.Derivation(
                **common, expected="", start=value, variables=variables, steps=held.steps
            )
        case "trace":
            return kit.Trace(
                **common,
                columns=held.columns,
                start=[0] * held.shape.columns,
                step=lambda index, row: value.row(index),
                rows=held.rows,
                decimal_places=places,
            )
    return kit.Written(**common, expected="", rubric=())


def _arbitrary(shape: public.Shape, variables: list[str]) -> Any:
    import sympy as sp

    value = sp.Rational(1009, 7)
    match shape.sort:
        case "matrix":
            return sp.ImmutableMatrix(shape.rows, shape.columns, lambda i, j: value + i + j)
        case "set":
            members = (value + n for n in range(MEMBERS))
            return sp.FiniteSet(*((m,) * shape.rows if shape.rows else m for m in members))
        case "relations":
            return sp.Eq(sum(map(sp.Symbol, variables)), value, evaluate=False)
    return value
