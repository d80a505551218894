"""What a convolution assumes about images."""

from lemmata.exercises.kit import Question, TypedExercise, Written


def question() -> Question:
    return Question(
        """
        A convolutional network and a fully connected one both learn to read digits. Then the pixels
        of every image, for training and for testing, are shuffled by one fixed permutation, and
        both networks are trained again from the start.
        """,
        [
            Written(
                "effect",
                "What happens to each network's accuracy, and why?",
                "The fully connected network does as well as before, on average: it treats all "
                "pixels alike, so the same shuffle of its first weights undoes the change. The "
                "convolutional one can be expected to get worse. Its kernels see only neighbouring "
                "pixels and use the same weights everywhere, which pays when strokes are local and "
                "look alike wherever they are. After the shuffle, neither is true.",
                rubric=[
                    "says that the fully connected network is unaffected, as order means nothing "
                    "to it",
                    "says that the convolutional network loses its advantage",
                    "names both of its assumptions: patterns are local, and recur in other places",
                ],
            )
        ],
    )


exercise = TypedExercise(
    id="weight-sharing",
    title="Shuffle the pixels",
    topic="convolution",
    hints=[
        "Could you rearrange a dense layer's weights so as to undo the shuffle?",
        "A convolution is a dense layer with most weights 0 and the rest repeated. Why is that a "
        "good bet on ordinary images?",
    ],
    laws=[
        "convolution/convolution-is-a-sparse-shared-layer",
        "convolution/convolution-is-shift-equivariant",
    ],
    question=question,
)
