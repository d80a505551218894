"""Evaluates a tree in floats at many points at once, to suggest where to look more exactly."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lemmata.checker.maths.arithmetic.evaluation import SIGNS_THAT_HOLD, Arithmetic
from lemmata.checker.maths.core import Node
from lemmata.checker.maths.notation import words

Array = NDArray[np.float64]


def _gamma(x: float) -> float:
    try:
        return math.gamma(x)
    except (ValueError, OverflowError):
        return math.nan


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in words("exp log sin cos sinh cosh tanh abs sign floor")},
    "atan": np.arctan,
    "gamma": np.vectorize(_gamma, otypes=[float]),
    "erf": np.vectorize(math.erf, otypes=[float]),
}


class Floats(Arithmetic[Any]):
    """Floating-point arithmetic on arrays, which also collects a formula's switches.

    A switch is a quantity at whose zeros the formula may change its form, such as the x of |x|.
    """

    def __init__(self) -> None:
        self.switches: list[Any] = []
        self.factors: list[Any] = []
        """Denominators and the bases of whole powers, at whose zeros a switch may change sign."""

    def values(self, node: Node, at: Mapping[str, Array], count: int) -> Array:
        with np.errstate(all="ignore"):
            return np.zeros(count) + self.evaluate(node, at)  # type: ignore[no-any-return]

    def _switch(self, x: Any, *, smooth: bool = False) -> Any:
        if isinstance(x, np.ndarray) and x.ndim:
            (self.factors if smooth else self.switches).append(x)
        return x

    def number(self, value: Fraction) -> Any:
        return np.float64(value if abs(value.numerator) >> 1000 < value.denominator else np.inf)

    def constant(self, name: str) -> Any:
        return np.float64({"π": np.pi, "e": np.e}.get(name, np.nan))

    def divide(self, x: Any, y: Any) -> Any:
        return x / self._switch(y, smooth=True)

    def power(self, x: Any, y: Any) -> Any:
        self._switch(x, smooth=np.ndim(y) == 0 and y % 1 == 0)
        if np.ndim(y) == 0 and y % 1 and abs(3 * y - np.round(3 * y)) < 1e-12:
            return np.cbrt(x) ** np.round(3 * y)
        return x**y

    def function(self, name: str) -> Callable[..., Any] | None:
        if name in ("abs", "sign", "log", "floor", "atan"):
            return lambda x: _FUNCTIONS[name](self._switch(x))
        return self._max if name == "max" else _FUNCTIONS.get(name)

    def _max(self, x: Any, y: Any) -> Any:
        self._switch(x - y)
        return np.maximum(x, y)

    def test(self, difference: Any, relation: str) -> Any:
        return np.isin(np.sign(self._switch(difference)), SIGNS_THAT_HOLD[relation]) * 1.0

    def choose(self, condition: Any, value: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        return np.where(condition != 0, value(), otherwise())
