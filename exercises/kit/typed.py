"""Declares an exercise whose answers are typed."""

import hashlib
import inspect
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import product
from typing import Any

from lemmata.exercises import course_folder
from lemmata.exercises.kit.common import Listed, Named, call_by_name, shares
from lemmata.exercises.kit.parts import Choice, Part
from lemmata.reference.plots import Figure

Answers = Mapping[str, Any]  # by part, in the form of that part's `expected`


@dataclass(eq=False, repr=False)
class WrongAnswer(Named):
    """What a misconception leads to. It is named when a student gives all of `answers`.

    Give several mappings if it can lead to several places. Where it leads to endlessly many, as
    with witnesses, `recognise` tells them from the parts that its parameters name.
    """

    answers: Answers | Sequence[Answers]
    _: KW_ONLY
    recognise: Callable[..., Any] | None = None

    @property
    def forms(self) -> Sequence[Answers]:
        return [self.answers] if isinstance(self.answers, Mapping) else self.answers


@dataclass(eq=False, repr=False)
class Reading:
    """Other answers that are right as a whole, and why they differ."""

    answers: Answers
    explanation: str = ""


@dataclass(eq=False, repr=False)
class Question:
    statement: str
    parts: Sequence[Part]
    mistakes: Sequence[WrongAnswer] = ()
    _: KW_ONLY
    also_right: Sequence[Reading] = ()
    figure: Callable[..., Figure | None] | None = None  # of the numeric parts that it names

    @property
    def full_statement(self) -> str:
        """The author's words, then what to type for each part and its share of the marks."""
        items = []
        for part, share in zip(self.parts, shares([part.weight for part in self.parts])):
            items.append(f"- `{part.name}` ({share}): {part.prompt} {part.rule}".rstrip())
            if isinstance(part, Choice):
                items += [f"  - `{key}`: {text}" for key, text in part.options.items() if text]
        return inspect.cleandoc(self.statement) + "\n\n" + "\n".join(items)


def grid(where: Callable[..., Any] | None = None, **choices: Sequence[Any]) -> list[dict[str, Any]]:
    """Every combination of the choices that `where` allows.

    >>> grid(a=[1, 2], b=[1, 2], where=lambda a, b: a != b)
    [{'a': 1, 'b': 2}, {'a': 2, 'b': 1}]
    """
    combinations = (dict(zip(choices, values)) for values in product(*choices.values()))
    return [numbers for numbers in combinations if not where or call_by_name(where, numbers)]


@dataclass(kw_only=True, eq=False, repr=False)
class TypedExercise(Listed):
    """`question(**numbers)` derives everything from one of `variants`; the first is the default."""

    question: Callable[..., Question]
    variants: Sequence[Mapping[str, Any]] = ({},)
    _asked: dict[int, Question] = field(default_factory=dict, init=False, repr=False)

    def ask(self, variant: int = 0) -> Question:
        if variant not in self._asked:
            with course_folder.entered_for(self.question):
                self._asked[variant] = self.question(**self.variants[variant])
        return self._asked[variant]

    def variant_for(self, key: str, variant_id: str) -> int:
        """Depends on nothing but its arguments and this exercise, on any machine."""
        digest = hashlib.sha256(f"{key}\n{variant_id}\n{self.id}".encode()).digest()
        return int.from_bytes(digest) % len(self.variants)

    @property
    def kind(self) -> str:
        """That of the parts which carry most of the marks."""
        marks: Counter[str] = Counter()
        for part in self.ask().parts:
            marks[part.kind] += round(100 * part.weight)
        return marks.most_common(1)[0][0]

    @property
    def mistakes(self) -> Sequence[WrongAnswer]:
        return self.ask().mistakes

    @property
    def full_statement(self) -> str:
        return self.ask().full_statement
