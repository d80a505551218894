"""Declares an exercise whose answer is a function.

The small functions that an author passes (`when`, `holds`, `accepts`, `alike`, `explain`,
`figure`) receive whatever their parameters name: any argument of the solution, `expected` (the
solution's result), `got` (the student's, already finite and shaped like `expected`) and any of
the exercise's `facts`. They must not change what they receive.
"""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lemmata.exercises.kit.arguments import (
    Case,
    Seeded,
    as_plain,
    fresh_arguments,
    written_call,
    written_value,
)
from lemmata.exercises.kit.common import Listed, Named, parameters, shares
from lemmata.exercises.kit.scales import Scale
from lemmata.exercises.kit.source import edited, standalone
from lemmata.reference.plots import Figure

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

NEARLY_RIGHT = 85  # per cent of the cases that no constant passes, which earns half the marks
TOLERANCE = 1e-6
LEAST_SHARE_OF_ABSOLUTE = 0.01  # how far the absolute tolerance shrinks with tiny results


@dataclass(eq=False, repr=False)
class Check:
    """A named property that earns `weight` if it holds on every case that `when` selects.

    The property is that the result is right, or just its `part`, or else whatever `holds` tests.
    """

    name: str
    weight: float = 1
    _: KW_ONLY
    when: Callable[..., Any] | None = None
    part: str = ""
    holds: Callable[..., Any] | None = None


@dataclass(eq=False, repr=False)
class Mistake(Named):
    """A wrong solution: the right one with each text in `edit` replaced, or whole in `code`."""

    _: KW_ONLY
    edit: Mapping[str, str] = field(default_factory=dict)
    code: Callable[..., Any] | None = None
    suspect: str = ""  # a pattern for the line to blame, used where it matches just one
    endless: Callable[..., Any] | None = None  # tells the cases on which it never returns
    symptom: Callable[..., Any] | None = None  # true of each wrong result, however it is coded


@dataclass(kw_only=True, eq=False, repr=False)
class CodeExercise(Listed):
    statement: str
    solution: Callable[..., Any]  # its name, parameters and docstring make the starter
    inputs: "Seeded | SearchStrategy[Case]"
    examples: Sequence[Mapping[str, Any]]  # shown in the statement
    edges: Sequence[Mapping[str, Any]] = ()  # always among the cases, never shown beforehand
    cases: int = 120
    scales: Sequence[Scale] | None = None  # how cases are made very small and very large
    bounded: Sequence[str] = ()  # the arguments whose size the statement limits
    integers: Sequence[str] = ()  # the array arguments that hold labels; the others are floats
    returns: Sequence[str] = ()  # the names of a tuple's parts
    facts: Mapping[str, Callable[..., Any]] = field(default_factory=dict)  # found once a case
    checks: Sequence[Check] = ()
    mistakes: Sequence[Mistake] = ()
    alternatives: Sequence[Callable[..., Any]] = ()  # right in other ways
    reference: Callable[..., Any] | None = None  # verified code that the audit holds the rest to
    absolute: float = TOLERANCE  # less than this, in either, makes the exercise about precision
    relative: float = TOLERANCE
    rounding: Callable[..., Any] | None = None  # further error that single precision can cause
    accepts: Callable[..., Any] | None = None  # where more than one result is right
    alike: Callable[..., Any] | None = None  # whether `got` is in effect a mistake's `other`
    degenerate: Callable[..., Any] | None = None  # cases on which any two failures are alike
    together: Callable[..., str] | None = None  # what is wrong with results that each look right
    doubt: Callable[[ast.Module], str] | None = None  # why a person should read the source
    explain: Callable[..., str] | None = None  # why `expected` is right
    figure: Callable[..., Figure | None] | None = None
    banned: Sequence[str] = ()  # packages or functions that would do the whole job
    seconds: float = 2  # of CPU time for one call

    kind = "code"

    @property
    def function(self) -> str:
        return self.solution.__name__

    @property
    def about_precision(self) -> bool:
        """Whether the author asks for more digits than single precision has."""
        return min(self.absolute, self.relative) < TOLERANCE

    @cached_property
    def source(self) -> str:
        return standalone(self.solution, self.function)

    def source_of(self, mistake: Mistake) -> str:
        source = standalone(mistake.code, self.function) if mistake.code else self.source
        return edited(source, mistake.edit)

    def plain(self, arguments: Mapping[str, Any]) -> Case:
        return as_plain(arguments, parameters(self.solution), self.integers)

    @cached_property
    def all_checks(self) -> list[Check]:
        """The author's checks, ending with one that only a wholly right function passes."""
        if any(not (check.when or check.part or check.holds) for check in self.checks):
            return list(self.checks)
        return [*self.checks, Check("Right on every input")]

    @property
    def signature(self) -> str:
        return f"{self.function}({', '.join(parameters(self.solution))})"

    @property
    def starter(self) -> str:
        purpose = inspect.getdoc(self.solution) or self.title
        return f'def {self.signature}:\n    """{purpose}"""\n    raise NotImplementedError\n'

    @property
    def _rule_for_precision(self) -> str:
        if self.about_precision:
            return "Use double precision." if max(self.absolute, self.relative) < TOLERANCE else ""
        # An author's own `accepts` is known to allow it only if the audit insists.
        return "Single precision is enough." if self.scales is not None or not self.accepts else ""

    @property
    def _rules_for_extremes(self) -> list[str]:
        least = self.absolute * LEAST_SHARE_OF_ABSOLUTE
        return [
            "Some inputs are as small as 1e-4 or as large as 1e6, or beyond;",
            "they count only towards the property that covers every input.",
            "" if self.accepts else f"On tiny ones, the absolute error allowed falls to {least:g}.",
        ]

    @cached_property
    def full_statement(self) -> str:
        """The author's words, then the example and the rules that every code exercise states."""
        cases = [self.plain(example) for example in self.examples]
        results = [self.solution(*fresh_arguments(case)) for case in cases]
        examples = "\n".join(
            f">>> {written_call(self.function, case)}\n{written_value(result)}"
            for case, result in zip(cases, results)
        )
        takes_arrays = any(isinstance(value, list) for case in cases for value in case.values())
        rows = zip(self.all_checks, shares([check.weight for check in self.all_checks]))
        bounds = {"absolute": self.absolute, "relative": self.relative}
        tolerance = " or ".join(f"{size:g} ({kind})" for kind, size in bounds.items() if size)
        rules = [
            "Arrays arrive as NumPy arrays that you may change." if takes_arrays else "",
            "" if all(map(np.isscalar, results)) else "Return lists, tuples or arrays.",
            f"An error of {tolerance} is allowed." if tolerance and not self.accepts else "",
            self._rule_for_precision,
            *(self._rules_for_extremes if self.scales else []),
            f"Write it yourself, without `{'` or `'.join(self.banned)}`." if self.banned else "",
            "Each property below earns its share if it holds on all the inputs that test it.",
            f"You earn at least half the marks if you are right on {NEARLY_RIGHT}% of the inputs, "
            "not counting those that a constant answer gets right.",
        ]
        return "\n\n".join(
            [
                inspect.cleandoc(self.statement),
                f"```python\n{examples}\n```",
                " ".join(filter(None, rules)).replace("e-0", "e-"),
                "| Property | Share |\n|---|--:|\n"
                + "\n".join(f"| {check.name} | {share} |" for check, share in rows),
            ]
        )
