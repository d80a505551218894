"""Evaluates a scalar tree, in whichever arithmetic is asked for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, partial, reduce
from typing import Any, Generic, TypeVar, cast

from lemmata.checker.maths.core import Kind, Node
from lemmata.checker.maths.notation import names_of, parse

T = TypeVar("T")

# `evaluate` runs for every node at every point, and Python 3.11 is slow to look up an enum member.
_NAME, _NUMBER, _CONSTANT, _GROUP = Kind.NAME, Kind.NUMBER, Kind.CONSTANT, Kind.GROUP
_SUM, _NEGATIVE, _PRODUCT, _QUOTIENT = Kind.SUM, Kind.NEGATIVE, Kind.PRODUCT, Kind.QUOTIENT
_POWER, _CASES, _RELATION = Kind.POWER, Kind.CASES, Kind.RELATION

DEFINITIONS = {
    "tan": "sin(x)/cos(x)",
    "sec": "1/cos(x)",
    "csc": "1/sin(x)",
    "cot": "cos(x)/sin(x)",
    "sinh": "(exp(x) - exp(-x))/2",
    "cosh": "(exp(x) + exp(-x))/2",
    "tanh": "1 - 2/(exp(2x) + 1)",
    "sech": "1/cosh(x)",
    "csch": "1/sinh(x)",
    "coth": "1/tanh(x)",
    "asin": "2 atan(x/(1 + sqrt(1 - x^2)))",
    "acos": "pi/2 - asin(x)",
    "asec": "acos(1/x)",
    "acsc": "asin(1/x)",
    "acot": "atan(1/x)",
    "atan2": "2 atan(x/(hypot(x, y) + y)) if y > 0 else 2 atan((hypot(x, y) - y)/x)",
    "asinh": "sign(x) ln(|x| + sqrt(x^2 + 1))",
    "acosh": "ln(x + sqrt(x - 1) sqrt(x + 1))",
    "atanh": "ln((1 + x)/(1 - x))/2",
    "asech": "acosh(1/x)",
    "acsch": "asinh(1/x)",
    "acoth": "atanh(1/x)",
    "expm1": "exp(x) - 1",
    "log1p": "ln(1 + x)",
    "log2": "ln(x)/ln(2)",
    "log10": "ln(x)/ln(10)",
    "logaddexp": "ln(exp(x) + exp(y))",
    "sigmoid": "1/(1 + exp(-x))",
    "logit": "ln(x/(1 - x))",
    "softplus": "ln(1 + exp(x))",
    "relu": "max(x, 0)",
    # The value of the step at 0 is a convention, so it is left undefined there.
    "heaviside": "(1 + x/|x|)/2",
    "max": "(x + y + |x - y|)/2",
    "min": "-max(-x, -y)",
    "clip": "min(max(x, y), z)",
    "ceiling": "-floor(-x)",
    "root": "x^(1/y)",
    "cbrt": "root(x, 3)",
    "square": "x^2",
    "hypot": "sqrt(x^2 + y^2)",
    "norm": "|x|",
    "reciprocal": "1/x",
    "negative": "-x",
    "add": "x + y",
    "subtract": "x - y",
    "multiply": "x y",
    "dot": "x y",
    "factorial": "gamma(x + 1)",
    "binomial": "x!/(y! (x - y)!)",
    "erfc": "1 - erf(x)",
    "percent": "x/100",
    "degrees": "pi x/180",
}
"""Functions in terms of simpler ones, for an arithmetic that lacks them."""


@cache
def _definition(name: str) -> Node:
    return parse(DEFINITIONS[name], names_of(("x", "y", "z")), "scalar").certain()


class Arithmetic(ABC, Generic[T]):
    """Evaluates trees in one kind of number. A subclass supplies the operations.

    Its `function` must know exp, log, sin, cos, atan, abs, sign, floor, gamma and erf. For any
    other it may return None, and the entry in `DEFINITIONS` is then used.
    """

    @abstractmethod
    def number(self, value: Fraction) -> T: ...
    @abstractmethod
    def constant(self, name: str) -> T: ...
    @abstractmethod
    def divide(self, x: T, y: T) -> T: ...
    @abstractmethod
    def power(self, x: T, y: T) -> T: ...
    @abstractmethod
    def function(self, name: str) -> Callable[..., T] | None: ...

    @abstractmethod
    def test(self, difference: T, relation: str) -> T:
        """1 where `difference` stands in `relation` to zero, else 0."""

    @abstractmethod
    def choose(self, condition: T, value: Callable[[], T], otherwise: Callable[[], T]) -> T: ...

    def add(self, x: Any, y: Any) -> T:
        return cast(T, x + y)

    def negate(self, x: Any) -> T:
        return cast(T, -x)

    def multiply(self, x: Any, y: Any) -> T:
        return cast(T, x * y)

    def noted(self, value: T) -> T:
        """Pass on an intermediate value. A subclass may check or record it here."""
        return value

    def evaluate(self, node: Node, at: Mapping[str, T]) -> T:
        """The value of `node` when its variables have the values in `at`."""
        kind, parts = node.kind, node.children
        if kind is _NAME:
            value = at[node.text]
        elif kind is _NUMBER:
            value = self.number(node.value)
        elif kind is _GROUP:
            return self.evaluate(parts[0], at)
        elif kind is _CONSTANT:
            value = self.number(Fraction(1)) if node.text == "true" else self.constant(node.text)
        elif kind is _CASES:
            value = self._cases(parts, at)
        elif kind is _POWER and parts[0].kind is _CONSTANT and parts[0].text == "e":
            value = self.call("exp", [self.evaluate(parts[1], at)])
        else:
            value = self._combined(node, [self.evaluate(part, at) for part in parts])
        return self.noted(value)

    def _combined(self, node: Node, values: list[T]) -> T:
        if node.kind is _SUM:
            return reduce(self.add, values)
        if node.kind is _PRODUCT:
            return reduce(self.multiply, values)
        if node.kind is _NEGATIVE:
            return self.negate(*values)
        if node.kind is _QUOTIENT:
            return self.divide(*values)
        if node.kind is _POWER:
            return self.power(*values)
        if node.kind is _RELATION:
            gaps = [self.add(x, self.negate(y)) for x, y in zip(values, values[1:])]
            return reduce(self.multiply, map(self.test, gaps, node.text))
        return self.call(node.text, values)

    def call(self, name: str, values: list[T]) -> T:
        if name in ("max", "min") and len(values) != 2:
            return reduce(lambda x, y: self.call(name, [x, y]), values)
        if name == "log" and len(values) == 2:
            return self.divide(self.call(name, values[:1]), self.call(name, values[1:]))
        if function := self.function(name):
            return function(*values)
        return self.as_defined(name, *values)

    def as_defined(self, name: str, *values: T) -> T:
        return self.evaluate(_definition(name), dict(zip("xyz", values)))

    def _cases(self, parts: tuple[Node, ...], at: Mapping[str, T]) -> T:
        if not parts:
            return self.constant("undefined")
        condition, otherwise = self.evaluate(parts[1], at), partial(self._cases, parts[2:], at)
        return self.choose(condition, partial(self.evaluate, parts[0], at), otherwise)


SIGNS_THAT_HOLD = {
    "=": (0,),
    "≈": (0,),
    "∈": (0,),
    "≠": (-1, 1),
    "<": (-1,),
    "≤": (-1, 0),
    ">": (1,),
    "≥": (0, 1),
}
"""The signs of left − right for which each relation is true."""
