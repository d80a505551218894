"""The perceptron's rule for labels ±1."""

import numpy as np

from lemmata.exercises.kit import Case, Check, CodeExercise, Scale, seeded, written_value
from lemmata.exercises.kit.pictures import decision_boundaries
from lemmata.exercises.perceptron._signed_mistakes import MISTAKES
from lemmata.exercises.perceptron._sums import survive_rounding
from lemmata.reference import perceptron
from lemmata.reference.arrays import Floats, Integers
from lemmata.reference.plots import Figure


def perceptron_signed(X: Floats, y: Integers, max_epochs: int) -> Floats:
    """The trained weights."""
    w = np.zeros(X.shape[1])
    for _ in range(max_epochs):
        updated = False
        for x, label in zip(X, y):
            if label * (w @ x) <= 0:
                w = w + label * x
                updated = True
        if not updated:
            break
    return w


def in_dual_form(X: Floats, y: Integers, max_epochs: int) -> object:
    counts, gram = np.zeros(len(X)), X @ X.T
    for i in list(range(len(X))) * max_epochs:
        counts[i] += np.sign((counts * y) @ gram[i]) != y[i]
    return np.atleast_2d((counts * y) @ X)


def with_lists(X: Floats, y: Integers, max_epochs: int) -> object:
    w, signed = [0.0] * X.shape[1], (X * y[:, None]).tolist()
    while max_epochs and not all(np.dot(w, row) > 0 for row in signed):
        for row in signed:
            w = w if np.dot(w, row) > 0 else [a + b for a, b in zip(w, row)]
        max_epochs -= 1
    return tuple(w)


def training_problem(rng: np.random.Generator) -> Case:
    rows, features = rng.integers(1, 7), rng.choice([1, 2, 2, 3, 4])
    X = rng.integers(-3, 4, (rows, features)) / rng.choice([1, 1, 2, 4])
    positive = X @ rng.normal(size=features) > 0 if rng.random() < 0.6 else rng.random(rows) < 0.5
    return {"X": X, "y": np.where(positive, 1, -1), "max_epochs": rng.choice([1, 1, 2, 3, 5, 9])}


def under_either_tie_rule(X: Floats, y: Integers, max_epochs: int) -> list[Floats]:
    """Where training ends if a score of 0 is given to one class, instead of being a mistake."""
    return [
        perceptron.train_signed(X, y, max_epochs=max_epochs, tie=tie, stop_on_cycle=False).weights
        for tie in ("silent", "fire")
    ]


def right_but_for_ties(got: Floats, other_endings: list[Floats]) -> bool:
    return any(abs(got - w).max() < 1e-6 for w in other_endings)


def explain(y: Integers, run: perceptron.Run) -> str:
    lines = [
        f"- Pass {s.epoch}, row {s.row}: $y\\,w^\\top x = {y[s.row] * s.total + 0:g}$, "
        f"so $w$ becomes `{written_value(s.weights)}`."
        for s in run.steps
        if s.output != s.target
    ]
    ending = "makes no update" if run.converged else "is the last that `max_epochs` allows"
    more = [f"- There are {len(lines)} updates in all."] * (len(lines) > 3)
    return "\n".join([*lines[:3], *more, f"- Pass {run.epochs} {ending}."])


def figure(X: Floats, y: Integers, got: Floats, expected: Floats) -> Figure | None:
    if X.shape[1] != 2 or len(X) < 3 or not (got.any() and expected.any()):
        return None
    lines = {"your line": [0, *got], "expected": [0, *expected]}
    caption = "Where your training ends on an input with two features. You give +1 where shaded."
    return decision_boundaries(caption, X, y, lines)


exercise = CodeExercise(
    id="perceptron-signed",
    title="The perceptron with labels ±1",
    topic="perceptron",
    statement=r"""
    Write `perceptron_signed(X, y, max_epochs)`, returning the weights `w`.

    `X` has one sample a row, and each label in `y` is $-1$ or $+1$. There is no bias, and $w$
    starts at zero. Take the rows in order, and
    $$\text{if } y\,w^\top x \le 0 \text{ then } w \leftarrow w + y\,x.$$
    Stop after a pass without an update, or after `max_epochs` passes (at least 1).
    """,
    hints=[
        "$y\\,w^\\top x$ is positive exactly when the row is on its own side of the line.",
        "Follow the very first row by hand. What is $y\\,w^\\top x$ while $w$ is zero?",
    ],
    solution=perceptron_signed,
    reference=perceptron.perceptron_signed,
    alternatives=[in_dual_form, with_lists],
    integers=["y"],
    inputs=seeded(training_problem),
    scales=[Scale(X=1, when=lambda run: survive_rounding(run.steps))],
    examples=[{"X": [[1, 2], [2, -1], [1, 1]], "y": [1, -1, -1], "max_epochs": 10}],
    edges=[
        {"X": [[1]], "y": [1], "max_epochs": 1},
        {"X": [[1]], "y": [-1], "max_epochs": 1},
        {"X": [[0], [1]], "y": [1, -1], "max_epochs": 3},
        {"X": [[1, 0], [0, 1]], "y": [1, -1], "max_epochs": 2},
        {"X": [[2**-8], [2**-7]], "y": [1, 1], "max_epochs": 3},  # a tiny but positive margin
        {"X": [[1, 7], [1, 8]], "y": [1, -1], "max_epochs": 300},  # slow to converge
        # A pass that updates on under 1% of its rows, and is not the last to update.
        {"X": [[4, 0]] * 100 + [[-1, 1]], "y": [1] * 101, "max_epochs": 3},
        # So that a rare slip loses the same checks under every seed.
        {"X": [[1], [1], [-1]], "y": [1, 1, -1], "max_epochs": 1},
        {"X": [[1, 0], [-3, 1], [2, 1], [-2, 0]], "y": [-1, 1, 1, 1], "max_epochs": 5},
        {"X": [[1, 0], [1, 3], [3, -3], [2, 1], [2, 2]], "y": [-1, 1, -1, -1, -1], "max_epochs": 9},
        {"X": [[3], [1]], "y": [-1, 1], "max_epochs": 4},  # a cycle of three passes
        {"X": [[1, 0, 2, -1, 0, 1], [0, 1, 1, 0, 3, -2]], "y": [1, -1], "max_epochs": 2},
        {"X": [[1], [2048]], "y": [-1, 1], "max_epochs": 1050},
        # A right row comes before a wrong one, in a single pass.
        {"X": [[2], [3], [2], [0]], "y": [1, 1, -1, 1], "max_epochs": 1},
        {"X": [[-1, -2], [2, -2]], "y": [1, -1], "max_epochs": 1},
    ],
    facts={
        "other_endings": under_either_tie_rule,
        "run": lambda X, y, max_epochs: perceptron.train_signed(
            X, y, max_epochs=max_epochs, trace=True, stop_on_cycle=False
        ),
    },
    checks=[
        Check(
            "One pass over whole numbers is right, whichever class a score of 0 is given to",
            2,
            when=lambda X, max_epochs: max_epochs == 1 and not (X % 1).any(),
            holds=right_but_for_ties,
        ),
        Check(
            "Training is right when it converges, whichever class a score of 0 is given to",
            5,
            when=lambda run, max_epochs: run.epochs < max_epochs,
            holds=right_but_for_ties,
        ),
        Check("Right on every input: a score of 0 is a mistake, and the limit holds", 3),
    ],
    explain=explain,
    figure=figure,
    banned=["sklearn.linear_model"],
    mistakes=MISTAKES,
)
