"""What choosing a model does to its test error."""

from lemmata.exercises.kit import Question, TypedExercise, Written


def question() -> Question:
    return Question(
        """
        A student fits 200 models, of different degrees and penalties, to one training set. She
        measures each on the same 30 test points, keeps the model with the least error there, and
        reports that error as what to expect on new data. “None was trained on the test points,”
        she says, “so the figure is fair.”
        """,
        [
            Written(
                "explanation",
                "Is the figure too high, fair or too low? Why, and what should she do instead?",
                "It is likely to be too low. Each measured error is the model's true error plus "
                "the luck of those 30 points, and taking the least of 200 selects for good luck "
                "as well as for a good model. Choosing is a kind of fitting, so the test points "
                "did shape the final model. She should choose with a validation set or by "
                "cross-validation, and then measure the chosen model once, on points that played "
                "no part in the choice.",
                rubric=[
                    "Says that the reported error tends to be too low.",
                    "Explains that the least of many noisy estimates favours lucky ones.",
                    "Separates the data that chooses the model from the data that measures it.",
                ],
            )
        ],
    )


exercise = TypedExercise(
    id="reused-test-set",
    title="The best of two hundred",
    topic="generalisation",
    hints=[
        "Suppose that all 200 models are equally good. Would their 200 test errors be equal?",
        "Would the winner be as lucky on another 30 points?",
    ],
    question=question,
)
