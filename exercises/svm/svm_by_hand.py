"""A hard margin and its multipliers, for three points."""

import sympy as sp

from lemmata.exercises.kit import Number, Question, TypedExercise, WrongAnswer, grid
from lemmata.exercises.kit.pictures import decision_boundaries
from lemmata.reference import svm


def question(start: tuple[int, int], step: tuple[int, int]) -> Question:
    near = (start[0] + step[0], start[1] + step[1])
    X, y = [start, (near[0] + 2, near[1] + 1), near], [-1, 1, 1]
    machine = svm.linear_svm(X, y)
    weights, bias, alpha = (
        sp.Matrix(values).applyfunc(lambda v: sp.Rational(v).limit_denominator(1000))
        for values in (machine.w, [machine.b], machine.alpha)
    )
    b = bias[0]
    return Question(
        rf"""
        The point $x_1 = {X[0]}$ has the label $-1$. The points $x_2 = {X[1]}$ and $x_3 = {X[2]}$
        have the label $+1$. Minimise $\frac12 \|w\|^2$ subject to $y_i (w \cdot x_i + b) \ge 1$.
        """,
        [
            Number("w", "$(w_1, w_2)$.", weights, weight=2, components=["w1", "w2"]),
            Number("b", "The bias.", b),
            Number(
                "alpha",
                r"The multipliers $(\alpha_1, \alpha_2, \alpha_3)$ of the three constraints, for "
                r"which $w = \sum_i \alpha_i y_i x_i$ and $\sum_i \alpha_i y_i = 0$.",
                alpha,
                weight=2,
                components=["alpha1", "alpha2", "alpha3"],
                explanation="A point beyond the margin has a multiplier of 0: take it away, and "
                "nothing changes.",
            ),
        ],
        [
            WrongAnswer(
                "not-scaled",
                "Finds the direction of w, but not its length",
                "The nearest points must score exactly $-1$ and $+1$. What do yours score?",
                [{"w": sp.Matrix(step)}, {"w": weights / 2}],
            ),
            WrongAnswer(
                "faces-the-wrong-way",
                "Points w at the negative class",
                "Scores rise in the direction of $w$.",
                {"w": -weights},
            ),
            WrongAnswer(
                "bias-sign",
                "Gives the bias the wrong sign",
                r"Put a support vector into $w \cdot x + b$. It should score its own label.",
                {"b": -b},
            ),
            WrongAnswer(
                "signed-multipliers",
                "Folds the labels into the multipliers",
                r"A multiplier is never negative. The sign comes from $y_i$.",
                {"alpha": sp.diag(*y) * alpha},
            ),
        ],
        figure=lambda w, b: decision_boundaries(
            "Your boundary over the three points. It gives +1 on the shaded side.",
            X,
            y,
            {"your line": [b, *w]},
        ),
    )


exercise = TypedExercise(
    id="svm-by-hand",
    title="An SVM by hand",
    topic="svm",
    hints=[
        "Plot the points. Which two does the margin rest on? The boundary bisects them.",
        "$w$ is some multiple of the step from one to the other. Choose it, and $b$, so that they "
        "score $-1$ and $+1$.",
        "Only points on the margin have a multiplier above 0.",
    ],
    laws=["svm/two-points-are-bisected"],
    question=question,
    variants=grid(
        start=[(1, 1), (0, 1), (2, 0), (1, 2), (3, 1)],
        step=[(2, 2), (1, 2), (2, 1), (3, 1), (1, 3)],
    ),
)
