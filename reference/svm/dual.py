"""Solves the dual problem by an active-set method, in floats or in decimals of any precision.

With β = αy the problem is: maximise yᵀβ − ½βᵀKβ, where Σβ = 0 and 0 ≤ yβ ≤ C.

Row i would lie exactly on its margin if the bias were yᵢ − (Kβ)ᵢ: call that its *bid*. Moving β
from a low bidder to a high one gains their difference, so β is optimal when no row whose β can
rise bids more than one whose β can fall. The method keeps a few *pinned* rows at one common bid,
and moves the row that is furthest from it until that row joins them or meets a bound.
"""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Number = Any  # a float, or a Decimal
Numbers = NDArray[Any]
Rows = list[int] | NDArray[np.intp]


class Gram(Protocol):
    """A kernel matrix K, which need not be stored."""

    @property
    def diagonal(self) -> Numbers: ...

    def column(self, rows: Rows, j: int) -> Numbers:
        """K[rows, j]."""

    def times(self, rows: Rows, beta: Numbers) -> Numbers:
        """K[:, rows] @ beta."""


@dataclass(frozen=True)
class LinearGram:
    X: Numbers

    @property
    def diagonal(self) -> Numbers:
        return np.asarray((self.X * self.X).sum(axis=1))

    def column(self, rows: Rows, j: int) -> Numbers:
        return np.asarray(self.X[rows] @ self.X[j])

    def times(self, rows: Rows, beta: Numbers) -> Numbers:
        return np.asarray(self.X @ (beta @ self.X[rows]))


@dataclass(frozen=True)
class StoredGram:
    K: Numbers

    @property
    def diagonal(self) -> Numbers:
        return self.K.diagonal()

    def column(self, rows: Rows, j: int) -> Numbers:
        return np.asarray(self.K[j, rows])

    def times(self, rows: Rows, beta: Numbers) -> Numbers:
        return np.asarray(beta @ self.K[rows])


class Pinned:
    """Rows that share one bid, with their system [[0, 1ᵀ], [1, K]] and its inverse.

    Updating the inverse costs less than solving afresh, and works for decimals too.
    """

    def __init__(self, gram: Gram, first: int) -> None:
        (k,) = gram.column([first], first)
        self.gram, self.rows = gram, [first]
        self.system = np.array([[0, 1], [1, k]])
        self.inverse = np.array([[-k, 1], [1, 0]])

    def response(self, j: int) -> tuple[Numbers, Number]:
        """How the bias and each pinned β must change per unit of βⱼ, and the curvature that way."""
        column = self._column(j)
        change = -self.inverse @ column[:-1]
        change -= self.inverse @ (self.system @ change + column[:-1])  # undo the updates' rounding
        return change, column[-1] + column[:-1] @ change

    def add(self, j: int, change: Numbers, curvature: Number) -> None:
        extended = np.append(change, 1)
        inverse = np.outer(extended, extended / curvature)
        inverse[:-1, :-1] += self.inverse
        system = np.empty_like(inverse)
        system[:-1, :-1] = self.system
        system[-1] = system[:, -1] = self._column(j)
        self.rows, self.system, self.inverse = [*self.rows, j], system, inverse

    def remove(self, position: int) -> None:
        del self.rows[position]
        k = position + 1
        self.inverse -= np.outer(self.inverse[k], self.inverse[k] / self.inverse[k, k])
        self.inverse = np.delete(np.delete(self.inverse, k, 0), k, 1)
        self.system = np.delete(np.delete(self.system, k, 0), k, 1)

    def _column(self, j: int) -> Numbers:
        return np.concatenate([[1], self.gram.column([*self.rows, j], j)])


class Dual:
    """The problem, and the best β so far. `eps` bounds the relative error of the arithmetic."""

    def __init__(self, gram: Gram, y: Numbers, C: Number, eps: Number, beta: Numbers) -> None:
        self.gram, self.y, self.eps, self.beta = gram, y, eps, beta.copy()
        zero = np.subtract(y, y)  # of y's own type: a whole 0 would divide into a float
        self.low, self.high = np.minimum(y * C, zero), np.maximum(y * C, zero)
        self.lengths = np.sqrt(abs(gram.diagonal))
        self.overlap: list[int] = []  # rows whose two classes share an average, once found
        self._refresh()

    def solve(self) -> None:
        """Climb until only rounding is left to gain, or `overlap` shows that there is no top."""
        room = np.minimum(self.beta - self.low, self.high - self.beta)
        self.pinned = Pinned(self.gram, int(np.argmax(room)))
        for _ in range(100 + 20 * len(self.y)):  # ample: each row takes a move or two
            gap = self.bids - self.bids[self.pinned.rows[0]]
            doubt = self._doubt()
            pinned_doubt = doubt[self.pinned.rows].max()
            if abs(gap[self.pinned.rows]).max() > 1000 * pinned_doubt:
                break  # the pinned rows have drifted apart: this arithmetic is out of its depth
            gap[self.pinned.rows] = 0
            movable = np.where(gap > 0, self.beta < self.high, self.beta > self.low)
            gain = np.where(movable, abs(gap) - doubt - pinned_doubt, 0)
            j = int(np.argmax(gain))
            if gain[j] <= 0 or self.overlap:
                break
            self._move(j, 1 if gap[j] > 0 else -1)
        self._refresh()

    def bias(self) -> Number:
        """The common bid, or the middle of the range of equally good ones."""
        rising, falling = self.beta < self.high, self.beta > self.low
        return (self.bids[rising].max() + self.bids[falling].min()) / 2

    def is_optimal(self, tolerance: float) -> bool:
        """Whether the KKT conditions hold to this tolerance, however the rounding fell."""
        rising, falling, doubt = self.beta < self.high, self.beta > self.low, self._doubt()
        violation = (self.bids + doubt)[rising].max() - (self.bids - doubt)[falling].min()
        imbalance = abs(self.beta.sum()) * (1 + abs(self.bias()))
        return bool(violation < tolerance and imbalance / abs(self.beta).sum() < tolerance)

    def _move(self, j: int, sign: int) -> None:
        """Move βⱼ until row j is pinned or at a bound, unpinning each row that blocks the way."""
        while True:  # every turn but the last unpins a row
            pinned = self.pinned
            rows = [*pinned.rows, j]
            change, curvature = pinned.response(j)
            direction = sign * np.append(change[1:], 1)
            direction[abs(direction) < self.eps * abs(direction).max()] = 0
            room = self._room(rows, direction)
            blocker = int(np.argmin(room))
            flat = curvature <= self.eps * (abs(direction) @ self.lengths[rows]) ** 2
            if flat and room[blocker] == np.inf:
                self.overlap = sorted(row for row, d in zip(rows, direction) if d)
                return
            gap = max(sign * (self.bids[j] - self.bids[rows[0]]), 0)
            if not flat and gap / curvature < room[blocker]:
                self._step(rows, gap / curvature * direction)
                pinned.add(j, change, curvature)
                return
            self._step(rows, room[blocker] * direction)
            if rows[blocker] == j:
                return
            if len(pinned.rows) == 1:
                self.pinned = Pinned(self.gram, j)
                return
            pinned.remove(blocker)

    def _room(self, rows: Rows, direction: Numbers) -> Numbers:
        """How far each row can go in this direction before it meets a bound."""
        distance = np.where(direction > 0, self.high[rows], self.low[rows]) - self.beta[rows]
        unbounded = np.full_like(direction, np.inf)
        return np.asarray(np.divide(distance, direction, out=unbounded, where=direction != 0))

    def _step(self, rows: Rows, step: Numbers) -> None:
        beta, low, high = self.beta[rows] + step, self.low[rows], self.high[rows]
        near = 8 * self.eps * (abs(step) + abs(beta))  # what ends this near a bound is on it
        self.beta[rows] = np.where(
            beta - low <= near, low, np.where(high - beta <= near, high, beta)
        )
        self.bids -= self.gram.times(rows, step)

    def _refresh(self) -> None:
        rows = np.flatnonzero(self.beta)
        self.bids = self.y - self.gram.times(rows, self.beta[rows])

    def _doubt(self) -> Numbers:
        """The rounding error of each bid, as |Kᵢⱼ| is at most the product of two lengths."""
        return np.asarray(self.eps * (1 + self.lengths * (self.lengths @ abs(self.beta))))
