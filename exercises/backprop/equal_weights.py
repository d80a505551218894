"""Why starting weights must differ."""

from lemmata.exercises.kit import Question, TypedExercise, Written


def question() -> Question:
    return Question(
        """
        A network has two inputs, a hundred hidden sigmoid units and one sigmoid output. Every
        weight and bias starts at 0.5. Trained on XOR by correct backpropagation in exact
        arithmetic, it never gets all four rows right, whatever the learning rate.
        """,
        [
            Written(
                "why",
                "Explain why not.",
                "All hidden units have the same weights in, and so the same output; they have the "
                "same weight out, and so the same $\\delta$. Their gradients are therefore equal, "
                "and after the step they are still identical. The network acts as if it had one "
                "hidden unit, whose boundary is a straight line, and no line separates XOR.",
                weight=2,
                rubric=[
                    "Identical units have the same output and receive the same gradient",
                    "So they stay identical after every step",
                    "One hidden unit gives a straight boundary, which cannot separate XOR",
                ],
            ),
            Written(
                "remedy",
                "Would it help to shuffle the samples? What would you do?",
                "Shuffling does not help: the units agree on every single sample, in any order. "
                "Start from random weights, small enough not to saturate the sigmoids, such as "
                "with a variance of one over the number of inputs.",
                rubric=[
                    "Shuffling does not help, since the gradients are equal on each sample",
                    "Random starting weights, small enough to avoid saturation",
                ],
            ),
        ],
    )


exercise = TypedExercise(
    id="equal-weights",
    title="Starting from equal weights",
    topic="backprop",
    hints=[
        "Write the gradient for the first hidden unit's weights, and then for the second's.",
        "What could ever make the two differ?",
    ],
    laws=["backprop/equal-weights-stay-equal", "backprop/random-weights-break-symmetry"],
    question=question,
)
