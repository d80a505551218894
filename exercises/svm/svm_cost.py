"""What the soft margin's cost trades."""

from lemmata.exercises.kit import Question, TypedExercise, Written


def question() -> Question:
    return Question(
        r"""
        A soft-margin SVM minimises $\frac12 \|w\|^2 + C \sum_i \max(0, 1 - y_i (w \cdot x_i + b))$.
        Two classes lie far apart, but for one mislabelled point just beside the other class. A line
        can still separate them all.
        """,
        [
            Written(
                "effect",
                "Where does the boundary lie for a huge $C$, and for a modest one? Which would you "
                "trust on new data, and why?",
                "With a huge $C$ no shortfall is worth its cost, so the result is the hard margin: "
                "a thin one, squeezed between the stray point and its neighbours. With a modest "
                "$C$ it is cheaper to pay for that point and keep $w$ short, so the boundary runs "
                "through the wide gap. That should do better on new data, since no multiplier can "
                "exceed $C$, which limits how hard one point can pull.",
                rubric=[
                    "says that a huge $C$ gives the hard margin, which the stray point decides",
                    "says that a modest $C$ accepts that error in return for a wider margin",
                    "prefers the modest $C$, because it limits what one noisy point can do",
                ],
            )
        ],
    )


exercise = TypedExercise(
    id="svm-cost",
    title="What does C buy?",
    topic="svm",
    hints=[
        "Sketch the data, and the widest margin with and without the stray point.",
        r"The margin's width is $2/\|w\|$. What does each of the two terms want?",
    ],
    laws=["svm/soft-margin-has-no-duality-gap"],
    question=question,
)
