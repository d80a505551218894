"""Why cross-entropy suits a sigmoid: the slope cancels."""

import sympy as sp

from lemmata.exercises.kit import Derivation, Question, TypedExercise, WrongAnswer


def question() -> Question:
    y, t = sp.symbols("y t", positive=True)
    loss = -t * sp.log(y) - (1 - t) * sp.log(1 - y)
    start = sp.Derivative(loss, y) * y * (1 - y)
    chain = f"(-t/y + (1 - t)/(1 - y))*y*(1 - y)\n-t*(1 - y) + (1 - t)*y\n{sp.cancel(start.doit())}"

    def slip(*steps: str) -> dict[str, str]:
        return {"working": "\n".join(steps)}

    return Question(
        r"""
        A unit with output $y = \sigma(z)$ and target $t$ has the cross-entropy loss
        $$L = -t \ln y - (1 - t) \ln(1 - y).$$
        By the chain rule, $\dfrac{\partial L}{\partial z} = \dfrac{\partial L}{\partial y}\,
        y\,(1 - y)$.
        """,
        [
            Derivation(
                "working",
                r"Write out that product in $y$ and $t$, and simplify it until no fraction or "
                r"bracket is left. Every line must equal $\partial L/\partial z$.",
                chain,
                start=start,
                variables={"y": "unit", "t": "unit"},
                explanation="The sigmoid's slope has cancelled, so a unit that is confidently "
                "wrong still learns quickly. Under squared error it would hardly move.",
            )
        ],
        [
            WrongAnswer(
                "inner-sign-lost",
                "Forgets the inner derivative of ln(1 − y)",
                "As $y$ grows, $1 - y$ shrinks. That brings one more minus sign.",
                slip("(-t/y - (1 - t)/(1 - y))*y*(1 - y)", "2*t*y - t - y"),
            ),
            WrongAnswer(
                "likelihood-for-loss",
                "Differentiates the log-likelihood",
                "The loss is its negative. With $t = 1$, raising $y$ must lower the loss.",
                slip("(t/y - (1 - t)/(1 - y))*y*(1 - y)", "t - y"),
            ),
            WrongAnswer(
                "stops-at-the-output",
                "Leaves out the sigmoid's slope",
                "This line is the derivative by $y$. Each line must be the whole product.",
                slip("-t/y + (1 - t)/(1 - y)", "(y - t)/(y*(1 - y))"),
            ),
            WrongAnswer(
                "squared-error",
                "Differentiates squared error instead",
                "Here the derivative by $y$ comes from logarithms, so it has fractions in it.",
                slip("(y - t)*y*(1 - y)"),
            ),
        ],
    )


exercise = TypedExercise(
    id="cross-entropy-slope",
    title="The slope that cancels",
    topic="backprop",
    hints=[
        "The derivative of $\\ln u$ is $u'/u$.",
        "Multiply each fraction by $y(1 - y)$ separately, and its denominator cancels.",
    ],
    laws=["backprop/cross-entropy-gradient-is-the-error"],
    question=question,
)
