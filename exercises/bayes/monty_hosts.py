"""The same open door, from four different hosts."""

import sympy as sp

from lemmata.exercises.kit import Choice, Number, Question, TypedExercise, WrongAnswer
from lemmata.reference import bayes

HABITS = {
    "knowing": "He always opens a goat's door, and always offers a switch.",
    "ignorant": "He opens one of the other two doors at random. It happened to hide a goat.",
    "hostile": "He opens a goat's door and offers a switch only when you have picked the car.",
    "kind": "He opens a goat's door and offers a switch only when you have picked a goat.",
}
SYNONYMS = {
    "switch": ["swap", "change"],
    "stay": ["stick", "keep", "don't switch", "dont switch", "do not switch", "never switch"],
    "either": [
        "doesn't matter",
        "doesnt matter",
        "does not matter",
        "no difference",
        "50/50",
        "indifferent",
    ],
}
OPTIONS = {"switch": "", "stay": "", "either": ""}


def advice(host: str) -> str:
    gain = bayes.monty_hall_exact(3, True, host) - bayes.monty_hall_exact(3, False, host)
    return "switch" if gain > 0 else "stay" if gain < 0 else "either"


def question() -> Question:
    chances = sp.Matrix([sp.Rational(bayes.monty_hall_exact(host=host)) for host in HABITS])
    return Question(
        """
        A car is behind one of three doors, and goats behind the others. You pick a door. The host
        opens another, shows a goat, and offers you the third. It is often said that switching now
        wins 2 times in 3. For each host below, whose habit you know, say what you should do;
        `either` means that it makes no difference.
        """,
        [
            *(
                Choice(host, habit, advice(host), options=OPTIONS, synonyms=SYNONYMS)
                for host, habit in HABITS.items()
            ),
            Number(
                "chances",
                "The chance that switching wins against each, in that order, as `(a, b, c, d)`.",
                chances,
                weight=3,
                components=list(HABITS),
                decimal_places=2,
                explanation="The open door is evidence, and its weight depends on how likely this "
                "host was to show it if your pick was right, and if it was wrong.",
            ),
        ],
        [
            WrongAnswer(
                "two-doors-so-even",
                "Takes two closed doors for even chances",
                "The knowing host can show a goat whatever you picked. Has he told you anything "
                "about your own door?",
                {"knowing": "either"},
            ),
            WrongAnswer(
                "luck-is-no-evidence",
                "Treats the ignorant host like the knowing one",
                "He might have shown the car. When is he surer to miss it: if your pick is right, "
                "or if it is wrong?",
                {"ignorant": "switch"},
            ),
            WrongAnswer(
                "offer-is-no-evidence",
                "Forgets that the offer itself is evidence",
                "List the games in which the hostile host makes an offer at all.",
                [{"hostile": "switch"}, {"hostile": "either"}],
            ),
            WrongAnswer(
                "always-two-thirds",
                "Gives 2/3 for every host",
                "Count only the games in which this host shows a goat and makes the offer.",
                {"chances": sp.ones(4, 1) * chances[0]},
            ),
        ],
    )


exercise = TypedExercise(
    id="monty-hosts",
    title="It depends on the host",
    topic="bayes",
    hints=[
        "Your first pick is right in 2 games out of 6. In how many of those 2 does this host show "
        "a goat and make the offer? And in how many of the other 4?",
        "Among those games, switching wins just when the first pick was wrong.",
    ],
    laws=["bayes/switching-always-wins-two-thirds"],
    question=question,
)
