"""Why a network holds so few memories."""

from lemmata.exercises.kit import Question, TypedExercise, Written


def question() -> Question:
    return Question(
        """
        By Hebb's rule, $n$ neurons can hold about $0.138\\,n$ random patterns: over 100 for a
        28 × 28 picture. Yet such a network often fails on just five handwritten digits.
        """,
        [
            Written(
                "why",
                "What limits the number of random patterns, and why do digits fare so much worse?",
                "In a stored pattern, a neuron's input is a push of about $n$ from that pattern, "
                "plus crosstalk from each of the others. With $p$ random patterns the crosstalk "
                "has random signs and grows only as $\\sqrt{pn}$, so it wins once $p$ is a fair "
                "share of $n$. Digits share most of their background, so each overlap is itself a "
                "large share of $n$, and all have the same sign. A few digits then outvote the "
                "right one, and recall often ends in a blend of them.",
                rubric=[
                    "splits the input into the pattern's own signal and the others' crosstalk",
                    "says that random crosstalk mostly cancels, but grows with the patterns stored",
                    "says that digits are correlated, so that their crosstalk adds up",
                ],
            )
        ],
    )


exercise = TypedExercise(
    id="hopfield-capacity",
    title="How much can it remember?",
    topic="hopfield",
    level="hard",
    hints=[
        "Write a neuron's input as a sum with one term for each stored pattern.",
        "How large is the dot product of two random patterns? And of two mostly blank pictures?",
    ],
    laws=["hopfield/critical-load", "hopfield/crosstalk-is-gaussian"],
    question=question,
)
