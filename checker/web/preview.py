"""How a typed answer is read, with no hint of whether it is right.

Marking cannot serve for this: it lets an ambiguity pass where both readings are wrong, so even
"unreadable" would tell. Here only the expected answer's shape is used, never its value.
"""

from collections.abc import Iterator
from typing import NamedTuple

from lemmata.checker.grading.typed.working import stacked
from lemmata.checker.maths import Unreadable, read
from lemmata.checker.maths.comparison import Latitude, _reading
from lemmata.checker.maths.derivations import _pieces
from lemmata.checker.maths.notation.names import RESTATED, names_of
from lemmata.checker.maths.notation.typeset import latex
from lemmata.checker.maths.question import Question, question_of
from lemmata.checker.maths.trace_lines import lines_of
from lemmata.exercises.kit import Derivation, Formula, Number, Trace, Witness
from lemmata.exercises.kit.parts import Part


class _Line(NamedTuple):
    latex: str = ""
    problem: Unreadable | None = None
    start: int = 0  # where it begins in the typed text


def preview(part: Part, text: str) -> tuple[str, str, int | None]:
    """LaTeX, the first problem if there is one, and the character that it is about."""
    try:
        lines = list(_lines(part, text))
    except Unreadable as problem:
        lines = [_Line(problem=problem)]
    read_as = [line.latex for line in lines if line.latex]
    shown = read_as[0] if len(read_as) == 1 else stacked(read_as)
    for line in lines:
        if line.problem:
            at = line.problem.position
            return shown, line.problem.message, None if at is None else line.start + at
    return shown, "", None


def _lines(part: Part, text: str) -> Iterator[_Line]:
    match part:
        case Formula() | Number():
            variables = part.variables if isinstance(part, Formula) else {}
            question = question_of(part.expected, variables, (), part.components)
            yield _formula(text, question, Latitude(components=part.components))
        case Witness():
            yield _Line(read(text, components=part.components).latex)
        case Derivation():
            question = question_of(part.start, part.variables, (), ())
            names = names_of(tuple(question.variables))
            for start, step in _pieces(text, names, question.targets[0].wanted):
                line = _formula(step, question, Latitude(calculus=True))
                if not line.problem or line.problem.message != RESTATED:
                    yield line._replace(start=start)
        case Trace():
            width = len(part.columns)
            for number, row in enumerate(lines_of(text, width, part.rows), 1):
                size = Unreadable(f"Row {number} has length {len(row.entries)}, not {width}.")
                problem = row.problem or (size if len(row.entries) != width else None)
                yield _Line(r",\ ".join(map(latex, row.entries)), problem, row.position)


def _formula(text: str, question: Question, latitude: Latitude) -> _Line:
    try:
        reading = _reading(text, question, latitude)
    except Unreadable as problem:
        return _Line(problem=problem)
    return _Line(latex(reading.tree), reading.stranger or reading.doubt)
