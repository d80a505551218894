"""The perceptron's training loop, for targets 0/1."""

import numpy as np

from lemmata.exercises.kit import Case, Check, CodeExercise, Mistake, seeded, written_value
from lemmata.exercises.kit.pictures import decision_boundaries
from lemmata.reference import perceptron
from lemmata.reference.arrays import Floats, Integers
from lemmata.reference.plots import Figure

ROWS = [[0, 0], [0, 1], [1, 0], [1, 1]]
Trained = tuple[Floats, int]


def train_perceptron(X: Floats, t: Integers, w0: Floats, eta: float, max_epochs: int) -> Trained:
    """The trained weights, bias first, and the number of passes made."""
    inputs = np.insert(X, 0, 1, axis=1)
    w = w0.copy()
    epochs = 0
    while epochs < max_epochs:
        epochs += 1
        mistakes = 0
        for x, target in zip(inputs, t):
            y = int(w @ x > 0)
            w = w - eta * (y - target) * x
            mistakes += y != target
        if mistakes == 0:
            break
    return w, epochs


def with_lists(X: Floats, t: Integers, w0: Floats, eta: float, max_epochs: int) -> object:
    b, *w = w0.tolist()
    for done in range(max_epochs):
        clean = True
        for x, target in zip(X.tolist(), t.tolist()):
            if error := target - (b + sum(wi * xi for wi, xi in zip(w, x)) > 0):
                b, w = b + eta * error, [wi + eta * error * xi for wi, xi in zip(w, x)]
                clean = False
        if clean:
            return [[b, *w], done + 1]
    return [[b, *w], max_epochs]


def checking_first(X: Floats, t: Integers, w0: Floats, eta: float, max_epochs: int) -> object:
    inputs, passes = np.column_stack([np.ones(len(X)), X]), 1
    while passes <= max_epochs and ((inputs @ w0 > 0) != t).any():
        for i in range(len(X)):
            w0 += eta * (t[i] - np.heaviside(inputs[i] @ w0, 0)) * inputs[i]
        passes += 1
    return w0[:, None], float(min(passes, max_epochs))


def training_problem(rng: np.random.Generator) -> Case:
    # Halves and powers of two keep the arithmetic exact, so a sum of zero is zero in any order.
    rows, features = rng.integers(1, 6), rng.choice([1, 2, 2, 3, 4])
    X = rng.integers(-3, 4, (rows, features)) / rng.choice([1, 1, 2])
    separable = X @ rng.normal(size=features) > rng.normal()
    return {
        "X": X,
        "t": separable if rng.random() < 0.6 else rng.integers(0, 2, rows),
        "w0": rng.integers(-6, 7, features + 1) * rng.choice([0, 1, 0.25, 0.125]),
        "eta": rng.choice([1, 1, 0.5, 0.25, 2]),
        "max_epochs": rng.choice([1, 1, 1, 2, 3, 4, 6, 9]),
    }


def explain(run: perceptron.Run) -> str:
    updates = [step for step in run.steps if step.output != step.target]
    if not updates:
        sums = written_value([step.total for step in run.steps])
        return f"The sums `{sums}` give the right outputs already, so one pass ends training."
    lines = [
        f"- Pass {s.epoch}, row {s.row}: the sum is {s.total + 0:g}, so the output is {s.output}, "
        f"but the target is {s.target}. The weights become `{written_value(s.weights)}`."
        for s in updates[:3]
    ]
    lines += [f"- There are {len(updates)} updates in all."] * (len(updates) > 3)
    ending = "has no mistake" if run.converged else "is the last that `max_epochs` allows"
    return "\n".join([*lines, f"- Pass {run.epochs} {ending}."])


def figure(X: Floats, t: Integers, got: Trained, expected: Trained) -> Figure | None:
    if X.shape[1] != 2 or np.allclose(got[0], expected[0]):
        return None
    data = "the AND points" if (X.tolist(), t.tolist()) == (ROWS, [0, 0, 0, 1]) else "another input"
    caption = f"Where your training ends on {data}. Your unit fires on the shaded side."
    return decision_boundaries(caption, X, t, {"your line": got[0], "expected": expected[0]})


exercise = CodeExercise(
    id="perceptron-train",
    title="Train a perceptron",
    topic="perceptron",
    statement=r"""
    Write `train_perceptron(X, t, w0, eta, max_epochs)`, returning `(w, epochs)`.

    `X` has one sample a row and no bias column; `t` holds their targets, 0 or 1. The weights start
    at `w0`, whose first entry is the bias weight, on a constant input of $+1$. The output $y$ is 1
    if the weighted sum is greater than 0, and otherwise 0. Take the rows in order, and after each
    one update
    $$w \leftarrow w - \eta\,(y - t)\,x.$$
    Stop after the first pass without a mistake, or after `max_epochs` passes (at least 1).
    `epochs` counts every pass made, the last included.
    """,
    hints=[
        "Put a 1 before each row, and the bias becomes a weight like any other.",
        "Use two loops: passes outside, rows inside. Count the mistakes of each pass.",
        "Only a whole pass without a mistake shows that training is over.",
    ],
    solution=train_perceptron,
    reference=perceptron.train_perceptron,
    alternatives=[with_lists, checking_first],
    returns=["w", "epochs"],
    integers=["t"],
    inputs=seeded(training_problem),
    examples=[{"X": ROWS, "t": [0, 0, 0, 1], "w0": [1, 0, 0], "eta": 0.25, "max_epochs": 20}],
    edges=[
        {"X": X, "t": t, "w0": w0, "eta": eta, "max_epochs": max_epochs}
        for X, t, w0, eta, max_epochs in [
            ([[1]], [0], [0, 0], 1.0, 1),
            ([[1]], [1], [0, 0], 1.0, 5),
            ([[0]], [0], [1, 0], 2**-7, 500),  # slow to converge
            ([[1]], [1], [2**-12, 0], 1.0, 3),  # barely positive
            ([[1]], [0], [2**-21, 0], 2**-22, 5),  # updates too small to see
            ([[1], [1]], [1, 0], [0, 0], 1.0, 3),  # updates that cancel within a pass
            (ROWS, [0, 1, 1, 0], [0, 0, 0], 1.0, 12),
            (ROWS, [0, 0, 0, 1], [0, 0, 0], 1.0, 5),  # right on the last pass, unconfirmed
            (ROWS, [0, 0, 0, 1], [0, 0, 0], 1.0, 6),
            ([[k % 7 - 3] for k in range(23)], [k % 7 > 4 for k in range(23)], [0, -1], 0.5, 2),
        ]
    ],
    facts={
        "run": lambda X, t, w0, eta, max_epochs: perceptron.train(
            X, t, w0, eta, max_epochs, trace=True, stop_on_cycle=False
        ),
        "no_ties": lambda run: all(step.total != 0 for step in run.steps),
    },
    checks=[
        Check(
            "The weights are right after one pass, when no sum is exactly 0",
            2,
            part="w",
            when=lambda max_epochs, no_ties: no_ties and max_epochs == 1,
        ),
        Check(
            "The weights are right when training converges, likewise",
            3,
            part="w",
            when=lambda run, no_ties: no_ties and run.converged and run.updates,
        ),
        Check(
            "It stops at the first clean pass and counts it, likewise",
            2,
            part="epochs",
            when=lambda run, max_epochs, no_ties: no_ties and run.epochs < max_epochs,
        ),
        Check(
            "It stops at `max_epochs`, likewise",
            when=lambda run, no_ties: no_ties and not run.converged,
        ),
        Check("Right on every input, with sums of exactly 0 too", 2),
    ],
    explain=explain,
    figure=figure,
    banned=["sklearn.linear_model"],
    mistakes=[
        Mistake(
            "fires-at-zero",
            "Fires when the sum is exactly 0",
            "A sum of exactly 0 is not greater than 0. What does your unit output there?",
            edit={"x > 0": "x >= 0"},
            suspect=r">=\s*0|<\s*0|heaviside",
        ),
        Mistake(
            "sign-as-output",
            "Uses the sign of the sum as the output",
            "The sign is $-1$, 0 or $+1$, but the targets are 0 and 1, so $y - t$ goes wrong.",
            edit={"int(w @ x > 0)": "np.sign(w @ x)"},
            suspect=r"sign\(",
        ),
        Mistake(
            "update-reversed",
            "Moves the weights the wrong way",
            "If the unit fired but should not have, the sum must fall. Does your update lower it?",
            edit={"w - eta": "w + eta"},
            suspect=r"eta\s*\*|\*\s*eta",
        ),
        Mistake(
            "ignores-eta",
            "Never uses the learning rate",
            "Your steps are the same size whatever `eta` is.",
            edit={"eta * ": ""},
        ),
        Mistake(
            "bias-never-learns",
            "Never updates the bias weight",
            "The bias is a weight on an input that is always 1. It learns by the same rule.",
            edit={"target) * x": "target) * np.r_[0, x[1:]]"},
        ),
        Mistake(
            "bias-last",
            "Takes the last weight for the bias",
            "`w0[0]` is the bias weight, so the constant input goes before each row.",
            edit={"np.insert(X, 0,": "np.insert(X, X.shape[1],"},
            suspect=r"stack|append|concatenate|c_\[",
        ),
        Mistake(
            "bias-input-minus-one",
            "Feeds the bias weight with −1",
            "Some books do that. Here the constant input is $+1$.",
            edit={"0, 1, axis": "0, -1, axis"},
            suspect=r"-\s*np\.ones|-1\b",
        ),
        Mistake(
            "starts-from-zero",
            "Ignores the starting weights",
            "Training should carry on from `w0`, wherever that is.",
            edit={"w0.copy()": "np.zeros(len(w0))"},
            suspect="zeros",
        ),
        Mistake(
            "batch-update",
            "Judges a whole pass by the weights that it began with",
            "Each row must meet the weights that the row before it has just changed.",
            edit={"mistakes = 0\n": "mistakes, old = 0, w\n", "int(w @ x": "int(old @ x"},
        ),
        Mistake(
            "unchanged-weights-stop",
            "Takes unchanged weights for convergence",
            "Within one pass, updates can cancel. On XOR the weights come back with every row "
            "wrong. What else tells you that a pass went well?",
            edit={"mistakes = 0\n": "mistakes, old = 0, w\n", "mistakes == 0": "(w == old).all()"},
            suspect=r"array_equal|allclose|\.all\(\)",
        ),
        Mistake(
            "errors-cancel",
            "Lets errors of opposite sign cancel",
            "One false alarm and one miss add up to 0, but they are two mistakes.",
            edit={"+= y != target": "+= y - target"},
        ),
        Mistake(
            "last-row-decides",
            "Stops as soon as the last row is right",
            "Your record of mistakes is overwritten by each row. It should cover the whole pass.",
            edit={"mistakes += ": "mistakes = "},
        ),
        Mistake(
            "clean-pass-not-counted",
            "Does not count the final clean pass",
            "The pass that finds no mistake is a pass too.",
            edit={"break": "return w, epochs - 1"},
        ),
        Mistake(
            "epochs-from-zero",
            "Returns the loop's index as the number of passes",
            "`range` starts at 0, so its last value is one less than the number of turns taken.",
            edit={"return w, epochs": "return w, epochs - 1"},
            suspect=r"^\s*return",
        ),
        Mistake(
            "one-too-many-at-the-cap",
            "Reports one pass too many at the limit",
            "When the limit ends your loop, has the counter already moved on to a pass not made?",
            edit={"return w, epochs": "return w, epochs + (mistakes > 0)"},
        ),
        Mistake(
            "never-stops-early",
            "Carries on after a clean pass",
            "Once a pass has no mistake, nothing will ever change again. Stop there.",
            edit={"mistakes == 0": "False"},
        ),
        Mistake(
            "single-pass",
            "Makes only one pass",
            "An update can spoil an earlier row, so go round again. Is `return` inside your loop?",
            edit={"mistakes == 0": "True"},
        ),
        Mistake(
            "no-epoch-cap",
            "Ignores max_epochs",
            "If no line separates the data, a clean pass never comes. The limit is the way out.",
            edit={"epochs < max_epochs": "True"},
            suspect=r"\bwhile\b",
            endless=lambda X, t, w0, eta: not perceptron.train(X, t, w0, eta, 10_000).converged,
        ),
    ],
)
