"""Runs the dual solver in arithmetic that is precise enough for its data.

Floats come first. Where a thin margin, a distant point or mixed units leave their answer in
doubt, long decimals carry on from it. Only those may call data inseparable.
"""

import decimal
import math
import reprlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal

import numpy as np

from lemmata.reference.arrays import Floats
from lemmata.reference.svm.dual import Dual, Gram, LinearGram, Number, Numbers, StoredGram

EPS = 2.0**-51
LINEAR_TOLERANCE = 1e-8  # on each y·f(x), which is 1 on the margin
KERNEL_TOLERANCE = 1e-6


class Inseparable(ValueError):
    """No hard margin exists: the two classes among `rows` have an average in common."""

    def __init__(self, message: str, rows: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.rows = list(rows)


def solve_linear(X: Floats, y: Floats, C: float) -> tuple[Floats, Floats, float]:
    """α, w and b. C is infinite for a hard margin."""
    beta, suspects = np.zeros(len(X)), []
    with _until_overflow():
        centre = np.median(X, axis=0)  # unlike the mean, it stays put when a point is distant
        centred = X - centre
        dual = _in_floats(LinearGram(centred), y, C, LINEAR_TOLERANCE)
        if dual.is_optimal(LINEAR_TOLERANCE):
            w = dual.beta @ centred
            return abs(dual.beta), w, float(dual.bias() - w @ centre)
        if math.inf > C:
            # A feature in large units has a weight that costs next to nothing. Shrinking it until
            # floats can cope barely changes β, and spares the decimals most of their work.
            excess = abs(centred).max(axis=0) * math.sqrt(C) / 100
            dual = _in_floats(LinearGram(centred / np.maximum(excess, 1)), y, C, LINEAR_TOLERANCE)
        beta, suspects = dual.beta, dual.overlap
    return _in_decimals(X, y, C, beta, suspects)


def solve_kernel(K: Floats, y: Floats, C: float) -> tuple[Floats, float]:
    """α and b. K has been rounded already, so more digits could add nothing."""
    with _until_overflow():
        dual = _in_floats(StoredGram(K), y, C, KERNEL_TOLERANCE)
        if dual.is_optimal(KERNEL_TOLERANCE):
            return abs(dual.beta), float(dual.bias())
    if math.inf == C:
        raise ValueError(
            "the classes are not separable with this kernel, or only by a margin that is lost in "
            "its rounding. Give C for a soft margin"
        )
    raise ValueError("the kernel's rounding hides the solution: standardise X, or lower C")


@contextmanager
def _until_overflow() -> Iterator[None]:
    """Abandon the block once a float is no longer finite."""
    with suppress(FloatingPointError), np.errstate(all="raise", under="ignore"):
        yield


def _in_floats(gram: Gram, y: Floats, C: float, tolerance: float) -> Dual:
    beta = np.zeros(len(y))
    for _ in range(3):  # a restart clears the rounding that the solver has gathered
        dual = Dual(gram, y, C, EPS, beta)
        dual.solve()
        if dual.is_optimal(tolerance):
            break
        beta = _balanced(dual.beta)
    return dual


def _in_decimals(
    X: Floats, y: Floats, C: float, beta: Floats, suspects: list[int]
) -> tuple[Floats, Floats, float]:
    digits = _digits_needed(X, C)
    # Carry twice the digits that are trusted, as an ill-conditioned solve loses up to half.
    with decimal.localcontext(decimal.Context(prec=2 * digits)):
        exact = np.vectorize(Decimal)
        points, labels, eps = exact(X), exact(y), Decimal(10) ** -digits
        signed = _balanced(exact(beta))
        # Decimals are slow, so solve for the rows that matter, and call in others as needed.
        chosen = beta != 0
        chosen[[y.argmin(), y.argmax(), *suspects]] = True
        while True:  # every turn chooses more rows
            rows = np.flatnonzero(chosen)
            dual = Dual(LinearGram(points[rows]), labels[rows], Decimal(C), eps, signed[rows])
            dual.solve()
            if dual.overlap:
                overlap = rows[dual.overlap].tolist()
                raise Inseparable(
                    "the classes are not separable: they overlap among rows "
                    f"{reprlib.repr(overlap)}. Give C for a soft margin",
                    overlap,
                )
            if not dual.is_optimal(LINEAR_TOLERANCE):
                raise ValueError(f"the solver stalled, even with {2 * digits} digits")
            signed[rows], w, b = dual.beta, dual.beta @ points[rows], dual.bias()
            margins = labels * (points @ w + b)
            missed = np.flatnonzero(~chosen & (margins < 1))
            if not missed.size:
                return _rounded(abs(signed), w, b)
            chosen[missed[np.argsort(margins[missed])[: len(rows)]]] = True


def _digits_needed(X: Floats, C: float) -> int:
    """Enough for the square of a margin 1e-30 of the least entry, beside that of the greatest."""
    sizes = np.log10(abs(X[X != 0])) if X.any() else np.zeros(1)
    penalty = 0 if math.inf == C else max(0, math.log10(C) + 2 * sizes.max())
    return math.ceil(60 + 2 * np.ptp(sizes) + penalty)


def _balanced(beta: Numbers) -> Numbers:
    """Restore Σβ = 0 at the expense of the heavier class's largest entry, or else start afresh."""
    excess, beta = beta.sum(), beta.copy()
    largest = np.argmax(beta if excess > 0 else -beta)
    if abs(excess) > abs(beta[largest]):
        return 0 * beta
    beta[largest] -= excess
    return beta


def _rounded(alpha: Numbers, w: Numbers, b: Number) -> tuple[Floats, Floats, float]:
    multipliers = alpha.astype(float)
    if not 1e-300 < multipliers.max() < 1e300:
        raise ValueError("the multipliers are beyond the range of floats: rescale X")
    return multipliers, w.astype(float), float(b)
