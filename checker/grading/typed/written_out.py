"""An author's answer written out: typeset for a report, or as a student would type it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import sympy as sp

from lemmata.checker.grading.typed.working import checked, stacked
from lemmata.exercises.kit import Choice, Derivation, Formula, Question, Trace, Written
from lemmata.exercises.kit.parts import Part


def typeset(part: Part, answer: Any) -> str:
    if isinstance(part, Written):
        return ""
    if isinstance(part, Choice):
        return rf"\text{{{as_typed(part, answer)}}}"
    if isinstance(part, Derivation):
        return stacked([step.latex for step in checked(part, answer).steps])
    return _latex(_value(part, answer), not isinstance(part, Formula))


def answers_file(exercise_id: str, question: Question, answers: Mapping[str, Any]) -> str:
    """The section of `answers.ini` that gives these answers."""
    lines = [f"[{exercise_id}]"]
    for part in question.parts:
        text = as_typed(part, answers[part.name]).strip() if part.name in answers else ""
        if "\n" in text:
            text = "".join(f"\n    {line.strip()}" for line in text.split("\n"))
        lines.append(f"{part.name} = {text}".replace(" \n", "\n"))
    return "\n".join(lines) + "\n"


def as_typed(part: Part, answer: Any) -> str:
    if isinstance(answer, str):
        return answer
    if isinstance(part, Choice):
        return ", ".join(sorted(answer))
    if isinstance(part, Trace):
        return "\n".join(", ".join(map(_text, row)) for row in _value(part, answer).tolist())
    return _text(_value(part, answer))


def _value(part: Part, answer: Any) -> Any:
    if not isinstance(part, Trace):
        return sp.Tuple(*answer) if isinstance(answer, list) else sp.sympify(answer, strict=True)
    table = sp.ImmutableMatrix(answer)
    if part.decimal_places is None:
        return table
    scale = 10 ** (part.decimal_places + 1)
    return table.applyfunc(lambda entry: sp.floor(sp.N(entry, 30) * scale + sp.S.Half) / scale)


def _text(value: Any) -> str:
    if isinstance(value, sp.MatrixBase):
        rows = [", ".join(map(_text, row)) for row in value.tolist()]
        return f"({', '.join(rows)})" if value.cols == 1 else f"[[{'], ['.join(rows)}]]"
    if isinstance(value, sp.Rel):
        return f"{_text(value.lhs)} {value.rel_op.replace('==', '=')} {_text(value.rhs)}"
    if isinstance(value, sp.FiniteSet | sp.Tuple):
        inner = ", ".join(map(_text, value))
        if isinstance(value, sp.FiniteSet):
            return f"{{{inner}}}"
        return inner if value.has(sp.Rel) else f"({inner})"
    return str(_as_decimal(value)).replace("**", "^")


def _as_decimal(number: Any) -> Any:
    """0.2 reads better than 1/5 among numbers that were given as decimals."""
    if number.is_Rational and not number.is_Integer and 10**8 % number.q == 0 and number.q > 4:
        return sp.Symbol(f"{float(number):.8f}".rstrip("0")) if abs(number) < 10**6 else number
    return number


@lru_cache(1024)
def _latex(value: Any, decimals: bool) -> str:
    if isinstance(value, sp.MatrixBase):
        value = value.applyfunc(_as_decimal) if decimals else value
        value = sp.Tuple(*value) if value.cols == 1 else value
    elif isinstance(value, sp.Tuple) and value.has(sp.Rel):
        return stacked([_latex(relation, decimals) for relation in value])
    elif decimals and value.is_number and not value.is_Integer:
        return rf"{sp.latex(value, ln_notation=True)} \approx {float(value):.6g}"
    names = {s: s.name for s in value.free_symbols if s.name[-1].isdigit() and "." in s.name}
    latex: str = sp.latex(value, ln_notation=True, symbol_names=names)
    return latex
