"""The perceptron's rule for labels ±1."""

import numpy as np

from lemmata.exercises.kit import Case, Check, CodeExercise, Mistake, seeded, written_value
from lemmata.exercises.kit.pictures import decision_boundaries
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
    examples=[{"X": [[1, 2], [2, -1], [-1, 1]], "y": [1, -1, -1], "max_epochs": 10}],
    edges=[
        {"X": [[1]], "y": [1], "max_epochs": 1},
        {"X": [[1]], "y": [-1], "max_epochs": 1},
        {"X": [[0], [1]], "y": [1, -1], "max_epochs": 3},
        {"X": [[1, 0], [0, 1]], "y": [1, -1], "max_epochs": 2},
        {"X": [[2**-8], [2**-7]], "y": [1, 1], "max_epochs": 3},  # a tiny but positive margin
        {"X": [[1, 6], [1, 7]], "y": [1, -1], "max_epochs": 300},  # slow to converge
        {"X": [[k % 5 - 2, k % 3] for k in range(21)], "y": [1, -1, -1] * 7, "max_epochs": 2},
    ],
    facts={
        "other_endings": under_either_tie_rule,
        "run": lambda X, y, max_epochs: perceptron.train_signed(
            X, y, max_epochs=max_epochs, trace=True, stop_on_cycle=False
        ),
    },
    checks=[
        Check(
            "One pass is right, whichever class a score of 0 is given to",
            2,
            when=lambda max_epochs: max_epochs == 1,
            holds=right_but_for_ties,
        ),
        Check(
            "Training is right when it converges, likewise",
            5,
            when=lambda run, max_epochs: run.epochs < max_epochs,
            holds=right_but_for_ties,
        ),
        Check("Right on every input: a score of 0 is a mistake, and the limit holds", 3),
    ],
    explain=explain,
    figure=figure,
    banned=["sklearn.linear_model"],
    mistakes=[
        Mistake(
            "never-leaves-zero",
            "The weights never leave zero",
            "While $w$ is zero, every score is exactly 0. Does your test count that as a mistake?",
            edit={"<= 0": "< 0"},
            suspect=r"<\s*0",
        ),
        Mistake(
            "zero-is-negative",
            "Takes a score of 0 for the class −1",
            "A point on the line is on neither side, so it needs an update whatever its label.",
            edit={"label * (w @ x) <= 0": "(w @ x > 0) != (label > 0)"},
            suspect=r">\s*0",
        ),
        Mistake(
            "zero-is-positive",
            "Takes a score of 0 for the class +1",
            "A point on the line is on neither side, so it needs an update whatever its label.",
            edit={"label * (w @ x) <= 0": "(w @ x >= 0) != (label > 0)"},
            suspect=r">=\s*0",
        ),
        Mistake(
            "update-without-label",
            "Adds x whatever its label",
            "Adding $x$ raises that row's score. Is that what a row labelled $-1$ needs?",
            edit={"w + label * x": "w + x"},
            suspect=r"w\s*\+",
        ),
        Mistake(
            "update-reversed",
            "Moves the weights the wrong way",
            "An update should raise $y\\,w^\\top x$ for the row that caused it. Does yours?",
            edit={"w + label": "w - label"},
            suspect=r"w\s*-",
        ),
        Mistake(
            "test-without-label",
            "Tests the score without its label",
            "A negative score is right for a row labelled $-1$. The test must know the label.",
            edit={"label * (w @ x)": "w @ x"},
            suspect=r"<=\s*0",
        ),
        Mistake(
            "doubled-step",
            "Takes steps twice too large",
            "With labels $\\pm 1$, target minus output is $\\pm 2$. This rule adds $y\\,x$ once.",
            edit={"label * x": "2 * label * x"},
        ),
        Mistake(
            "margin-of-one",
            "Updates whenever the margin is below 1",
            "That is the hinge loss. The perceptron leaves a row alone once it is barely right.",
            edit={"<= 0": "< 1"},
            suspect=r"<\s*1",
        ),
        Mistake(
            "last-row-decides",
            "Stops as soon as the last row is right",
            "Your record of updates is reset for each row. It should cover the whole pass.",
            edit={"            if label": "            updated = False\n            if label"},
        ),
        Mistake(
            "one-pass-short",
            "Makes one pass fewer than allowed",
            "With `max_epochs = 1`, how many times does your outer loop run?",
            edit={"range(max_epochs)": "range(1, max_epochs)"},
            suspect=r"(range|while).*max_epochs",
        ),
        Mistake(
            "single-pass",
            "Makes only one pass",
            "An update can spoil an earlier row, so go round again. Is `return` inside your loop?",
            edit={"not updated": "True"},
        ),
        Mistake(
            "no-epoch-cap",
            "Ignores max_epochs",
            "If no line separates the data, a quiet pass never comes. The limit is the way out.",
            edit={"for _ in range(max_epochs)": "while True"},
            suspect=r"\bwhile\b",
            endless=lambda X, y: not perceptron.train_signed(X, y, max_epochs=10_000).converged,
        ),
    ],
)
