"""How much of the image one output sees."""

from collections.abc import Callable, Sequence
from typing import Any

from lemmata.exercises.kit import Question, Trace, TypedExercise, WrongAnswer, grid

Row = Sequence[Any]


def question(first: int, pool: int, second: int, last: int) -> Question:
    layers = [(first, 1), (pool, 2), (second, 2), (last, 1)]

    def widening(by: Callable[[int, int, Any], Any]) -> Callable[[int, Row], Row]:
        def step(i: int, row: Row) -> Row:
            (size, stride), (field, spacing) = layers[i], row
            return field + by(size, stride, spacing), spacing * stride

        return step

    trace = Trace(
        "table",
        "After each layer: the field, then the spacing.",
        columns=["field", "spacing"],
        start=[1, 1],
        step=widening(lambda k, s, spacing: (k - 1) * spacing),
        rows=len(layers),
        explanation="Strides multiply, so a window of the same size widens the view by more after "
        "each stride above 1.",
    )
    rows = "\n".join(f"| {i} | {k} × {k} | {s} |" for i, (k, s) in enumerate(layers, 1))
    return Question(
        "An image passes through four layers. An output's *field* is how many pixels wide a patch "
        "of the image it depends on. The *spacing* is how many pixels apart the patches of "
        "neighbouring outputs start. For the image itself, both are 1.\n\n"
        f"| Layer | Window | Stride |\n|--:|--:|--:|\n{rows}",
        [trace],
        [
            WrongAnswer(
                "strides-ignored",
                "Widens the field as if every stride were 1",
                "After a stride, the inputs of a window lie more than one pixel apart.",
                {"table": trace.table(widening(lambda k, s, spacing: k - 1))},
            ),
            WrongAnswer(
                "own-stride",
                "Lets a layer's stride widen its own field",
                "A stride says where the *next* window goes. It does not stretch this one.",
                {"table": trace.table(widening(lambda k, s, spacing: (k - 1) * spacing * s))},
            ),
            WrongAnswer(
                "whole-window-added",
                "Adds the whole window",
                "A window of size 1 should widen nothing. Count the gaps between its inputs.",
                {"table": trace.table(widening(lambda k, s, spacing: k * spacing))},
            ),
        ],
    )


exercise = TypedExercise(
    id="receptive-field",
    title="What one output sees",
    topic="convolution",
    hints=[
        "Draw a row of pixels, and join each output of the first two layers to its inputs.",
        "A window's first input brings its whole field. How much does each further one add?",
    ],
    laws=["convolution/receptive-field-is-what-an-output-sees"],
    question=question,
    variants=grid(first=[3, 5, 7], pool=[2, 3], second=[3, 5], last=[3, 2]),
)
