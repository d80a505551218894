"""The perceptron's learning rule, for targets 0/1 and for labels ±1."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lemmata.reference.arrays import (
    Floats,
    Integers,
    as_count,
    as_matrix,
    as_positive,
    as_samples,
    as_vector,
    require_among,
)

Numbers = NDArray[Any]  # floats, or Fractions in an exact run
Tie = Literal["silent", "fire", "mistake"]  # what a sum of exactly zero counts as
Outcome = Literal["converged", "cycle", "limit"]


@dataclass(frozen=True)
class Step:
    """One line of the table worked by hand. Epochs count from 1 and rows from 0."""

    epoch: int
    row: int
    total: float | Fraction
    output: int
    target: int
    weights: Numbers  # after this row's update, if it made one


@dataclass(frozen=True)
class Run:
    """What training did. `history[k]` holds the weights after k epochs."""

    outcome: Outcome
    history: Numbers
    errors: tuple[int, ...]  # in each epoch
    cycle_start: int | None  # the first k whose `history[k]` came round again
    steps: tuple[Step, ...]  # empty unless traced

    @property
    def weights(self) -> Numbers:
        return np.array(self.history[-1])

    @property
    def epochs(self) -> int:
        """Every pass made, the last one without a mistake included."""
        return len(self.errors)

    @property
    def updates(self) -> int:
        return sum(self.errors)

    @property
    def converged(self) -> bool:
        return self.outcome == "converged"


@contextmanager
def _refusing_overflow() -> Iterator[None]:
    try:
        with np.errstate(over="raise"):
            yield
    except FloatingPointError:
        raise ValueError("the sums overflow: scale down the data or the learning rate") from None


@_refusing_overflow()
def train(
    X: ArrayLike,
    t: ArrayLike,
    w0: ArrayLike | None = None,
    eta: float | Fraction = 1,
    max_epochs: int = 1000,
    *,
    bias_input: int | None = 1,
    tie: Tie = "silent",
    exact: bool = False,
    trace: bool = False,
    allowed_errors: int = 0,
    stop_on_cycle: bool = True,
) -> Run:
    """Take the rows in order, and after each one set w ← w − η(y − t)x, for targets 0/1.

    The weights start at `w0`, or at zero. The first is the bias weight, on the constant
    `bias_input` (+1 or −1; None for no bias). `exact` works in fractions, as by hand, and reads
    0.1 as 1/10. `trace` records every step.

    Training has converged once an epoch makes no more than `allowed_errors` mistakes. If an epoch
    ends on weights that an earlier one began with, it is in a cycle and never will converge.

    >>> X, AND, XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1], [0, 1, 1, 0]
    >>> run = train(X, AND, w0=[1, 0, 0], eta=0.1, exact=True)
    >>> run.epochs, run.updates, [str(w) for w in run.weights]
    (11, 28, ['-1/5', '1/5', '1/10'])
    >>> train(X, XOR).outcome
    'cycle'
    """
    inputs = _inputs(X, bias_input, exact)
    targets = _targets(t, len(inputs))
    width = inputs.shape[1]
    w = _weights(np.zeros(width) if w0 is None else w0, "w0", width, exact)
    rate = as_positive(cast(float, eta), "eta")
    step_size = _fraction(eta) if exact else rate
    max_epochs = as_count(max_epochs, "max_epochs")
    allowed_errors = as_count(allowed_errors, "allowed_errors", least=0)
    at_zero = _outputs_at_zero(tie)

    history, errors, steps = [w], [], []
    seen = {tuple(w): 0}
    outcome: Outcome = "limit"
    cycle_start = None
    for epoch in range(1, max_epochs + 1):
        mistakes = 0
        for row, (x, target) in enumerate(zip(inputs, targets)):
            total = w @ x
            y = at_zero[target] if total == 0 else int(total > 0)
            if y != target:
                w = w - step_size * (y - target) * x
                mistakes += 1
            if trace:
                steps.append(Step(epoch, row, total, y, target, w))
        history.append(w)
        errors.append(mistakes)
        if mistakes <= allowed_errors:
            outcome = "converged"
            break
        first_seen = seen.setdefault(tuple(w), epoch)
        if first_seen < epoch and cycle_start is None:
            outcome, cycle_start = "cycle", first_seen
            if stop_on_cycle:
                break
    return Run(outcome, np.array(history), tuple(errors), cycle_start, tuple(steps))


def train_perceptron(
    X: ArrayLike, t: ArrayLike, w0: ArrayLike, eta: float, max_epochs: int
) -> tuple[Floats, int]:
    """The weights and the number of passes, stopping only at a clean pass or at `max_epochs`.

    >>> train_perceptron([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1], [0, 0, 0], 1, 100)
    (array([-2.,  2.,  1.]), 6)
    """
    run = train(X, t, w0, eta, max_epochs)
    if run.cycle_start is None:
        return run.weights, run.epochs
    # The remaining passes would only go round the cycle.
    cycle = run.history[run.cycle_start : -1]
    return cycle[(max_epochs - run.cycle_start) % len(cycle)], max_epochs


@_refusing_overflow()
def perceptron_signed(X: ArrayLike, y: ArrayLike, max_epochs: int) -> Floats:
    """From w = 0 and with no bias, add yx to w whenever y·wᵀx ≤ 0, for labels ±1.

    >>> perceptron_signed([[1, 2], [2, -1]], [1, -1], max_epochs=10)
    array([-1.,  3.])
    """
    signed = signed_rows(X, y)
    w = np.zeros(signed.shape[1])
    for _ in range(as_count(max_epochs, "max_epochs")):
        updated = False
        for yx in signed:
            if w @ yx <= 0:
                w += yx
                updated = True
        if not updated:
            break
    return w


def train_signed(
    X: ArrayLike,
    y: ArrayLike,
    w0: ArrayLike | None = None,
    eta: float | Fraction = 1,
    max_epochs: int = 1000,
    **options: Any,
) -> Run:
    """The whole run of the ±1 rule: `train` with no bias, and with a tie as a mistake.

    Its steps write the label −1 as the target 0.

    >>> train_signed([[1, 2], [2, -1]], [1, -1]).errors
    (2, 0)
    """
    t = as_samples(X, y, among=(-1, 1))[1] == 1
    return train(X, t, w0, eta, max_epochs, **{"bias_input": None, "tie": "mistake", **options})


@_refusing_overflow()
def predict(
    X: ArrayLike,
    w: ArrayLike,
    *,
    bias_input: int | None = 1,
    tie: Tie = "silent",
    exact: bool = False,
) -> Integers:
    """The output, 0 or 1, on each row. The options are those of `train`.

    >>> predict([[0, 1], [1, 1]], [-1, 1, 1]).tolist()
    [0, 1]
    """
    inputs = _inputs(X, bias_input, exact)
    totals = inputs @ _weights(w, "w", inputs.shape[1], exact)
    return np.where(totals == 0, all(_outputs_at_zero(tie)), totals > 0).astype(np.int64)


def signed_rows(X: ArrayLike, y: ArrayLike) -> Floats:
    """Each row times its label: w is right about a row when its product with this is positive.

    >>> signed_rows([[1, 2], [2, -1]], [1, -1]).tolist()
    [[1.0, 2.0], [-2.0, 1.0]]
    """
    X, y = as_samples(X, y, among=(-1, 1))
    return y[:, None] * X


def _targets(t: ArrayLike, rows: int) -> list[int]:
    t = as_vector(t, "t", length=rows)
    require_among(t, "t", (0, 1))
    return [int(target) for target in t.tolist()]


def _inputs(X: ArrayLike, bias_input: int | None, exact: bool) -> Numbers:
    if bias_input not in (1, -1, None):
        raise ValueError(f"bias_input must be 1, -1 or None, but is {bias_input!r}")
    floats = as_matrix(X, "X")
    rows = _fractions(X) if exact else floats
    return rows if bias_input is None else np.insert(rows, 0, int(bias_input), axis=1)


def _weights(w: ArrayLike, name: str, length: int, exact: bool) -> Numbers:
    floats = as_vector(w, f"{name} (a weight for each input, any bias first)", length)
    return _fractions(w) if exact else floats.copy()


def _outputs_at_zero(tie: Tie) -> tuple[int, int]:
    """The output at a sum of zero when the target is 0, and when it is 1."""
    outputs = {"silent": (0, 0), "fire": (1, 1), "mistake": (1, 0)}
    if tie not in outputs:
        raise ValueError(f"tie must be one of {', '.join(map(repr, outputs))}, but is {tie!r}")
    return outputs[tie]


def _fraction(number: Any) -> Fraction:
    # Through its text, so that the float 0.1 means the tenth that its writer meant.
    return Fraction(str(int(number) if isinstance(number, bool | np.bool_) else number))


def _fractions(values: ArrayLike) -> Numbers:
    return np.array(np.frompyfunc(_fraction, 1, 1)(np.asarray(values, dtype=object)))
