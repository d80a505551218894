"""The kinds of typed answer. Each part is one key in the exercise's section of `answers.ini`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Literal

Variables = Mapping[str, Literal["real", "positive", "unit"]]


@dataclass(eq=False, repr=False)
class Part:
    name: str
    prompt: str
    expected: Any  # for a part with many right answers, one of them
    _: KW_ONLY
    weight: float = 1
    explanation: str = ""  # shown with the mark, once answers may be seen

    kind: ClassVar[str]

    @property
    def rule(self) -> str:
        """What the statement must add for this part to be marked fairly."""
        return ""


@dataclass(kw_only=True, eq=False, repr=False)
class Formula(Part):
    """A SymPy expression, equation, matrix, set or system, which any equivalent form matches."""

    variables: Variables = field(default_factory=dict)
    components: Sequence[str] = ()  # names for the entries of a vector, or of each tuple in a set
    up_to_scale: bool = False
    either_sign: Sequence[str] = ()  # multipliers whose sign is a convention

    kind = "formula"


@dataclass(kw_only=True, eq=False, repr=False)
class Number(Part):
    """An exact number, vector or matrix. The last digits that a program prints are forgiven."""

    components: Sequence[str] = ()
    significant_figures: int | None = None
    decimal_places: int | None = None

    kind = "number"

    @property
    def rule(self) -> str:
        if self.significant_figures:
            return f"Exact, or to at least {self.significant_figures} significant figures."
        if self.decimal_places is None and not hasattr(self.expected, "shape"):
            return "Give the exact value."
        return _places(self.decimal_places)


@dataclass(kw_only=True, eq=False, repr=False)
class Witness(Part):
    """Any exact numbers, shaped like `expected`, in which `flaw` finds nothing to say.

    `flaw` receives the parts that its parameters name, as SymPy numbers or matrices, and returns
    a plain sentence or "". With `any_rows`, a matrix may have any number of rows up to 50.
    """

    flaw: Callable[..., str]
    components: Sequence[str] = ()
    any_rows: bool = False

    kind = "witness"


@dataclass(kw_only=True, eq=False, repr=False)
class Choice(Part):
    """`expected` is one key of `options`, or a set of keys if the student picks all that apply."""

    options: Mapping[str, str] = field(default_factory=lambda: {"yes": "", "no": ""})

    kind = "choice"

    @property
    def rule(self) -> str:
        keys = [f"`{key}`" for key in self.options]
        if isinstance(self.expected, str):
            return f"Answer {', '.join(keys[:-1])} or {keys[-1]}."
        return "List the labels of all that apply, with commas between them."


@dataclass(kw_only=True, eq=False, repr=False)
class Derivation(Part):
    """A chain of equal expressions, or of equivalent equations, that leads on from `start`.

    `expected` is the text of a model chain. The student's must end where that one ends, or in
    any form that `finished` accepts, after at least `steps` different steps.
    """

    start: Any
    variables: Variables
    steps: int = 2
    finished: Callable[[Any], bool] | None = None

    kind = "derivation"

    @property
    def rule(self) -> str:
        return f"Write one step a line: at least {self.steps}, besides any copy of the question."


@dataclass(kw_only=True, eq=False, repr=False)
class Trace(Part):
    """A table worked by hand, in which `step(index, row)` gives each row from the one before."""

    expected: Any = field(init=False)
    columns: Sequence[str]
    start: Sequence[Any]  # the row before the first
    step: Callable[[int, Sequence[Any]], Sequence[Any]]
    rows: int
    decimal_places: int | None = None

    kind = "trace"

    def __post_init__(self) -> None:
        self.expected = self.table(self.step)

    def table(self, step: Callable[[int, Sequence[Any]], Sequence[Any]]) -> list[Sequence[Any]]:
        """The rows that a rule gives: a wrong rule's table serves as a named mistake."""
        rows = [self.start]
        for index in range(self.rows):
            rows.append(tuple(step(index, rows[-1])))
        return rows[1:]

    @property
    def rule(self) -> str:
        return (
            f"Write {self.rows} rows, one a line, each as `{', '.join(self.columns)}`. "
            f"{_places(self.decimal_places)} A slip costs only its own row."
        )


@dataclass(kw_only=True, eq=False, repr=False)
class Written(Part):
    """A few sentences, which a person marks against `rubric`. `expected` is a model answer."""

    rubric: Sequence[str]

    kind = "written"

    @property
    def rule(self) -> str:
        return "Write a few sentences; a person marks them."


def _places(decimal_places: int | None) -> str:
    if decimal_places is None:
        return "Give exact values."
    return f"Exact, or to at least {decimal_places} decimal places."
