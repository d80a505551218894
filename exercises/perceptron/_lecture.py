"""What the lecture's questions about AND and XOR share."""

from collections.abc import Iterable
from typing import Any

import sympy as sp

from lemmata.reference import neurons

ROWS = neurons.boolean_inputs(2)

RULE = r"""Take the rows $00, 01, 10, 11$ in that order. The output $y$ is 1 if
        $b + w_1 x_1 + w_2 x_2 > 0$, and otherwise 0. After each row, update every weight by
        $w \leftarrow w - \eta\,(y - t)\,x$, where the input of $b$ is always $+1$."""


def column(weights: Iterable[Any]) -> sp.Matrix:
    """The fractions of an exact run, as an answer."""
    return sp.Matrix([sp.Rational(weight) for weight in weights])
