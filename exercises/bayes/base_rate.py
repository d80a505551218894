"""What a positive test means depends on who is tested."""

from functools import cache

import sympy as sp

from lemmata.exercises.kit import Number, Question, TypedExercise, Witness, WrongAnswer, grid
from lemmata.reference.bayes import symbolic

LOW, HIGH = sp.Rational(1, 10), sp.Rational(1, 5)


@cache
def inverted() -> sp.Lambda:
    """The prior that leaves a given chance after a positive test, from that and the two rates."""
    chance, rates = sp.Symbol("q"), (symbolic.sensitivity, symbolic.specificity)
    gap = sp.numer(sp.together(symbolic.disease_posterior() - chance))
    _, prior = sp.solve_linear(gap, symbols=[symbolic.prior])
    return sp.Lambda((chance, *rates), prior)


def question(sensitivity: int, specificity: int) -> Question:
    s, t = sp.Rational(sensitivity, 100), sp.Rational(specificity, 100)
    prior_for = inverted()
    example = sp.ceiling(1000 * prior_for(LOW, s, t) + sp.S.Half) / 1000

    def flaw(counterexample: sp.Expr) -> str:
        if not 0 <= counterexample <= 1:
            return "A prior lies between 0 and 1."
        chance = symbolic.disease_posterior(counterexample, s, t)
        if LOW <= chance <= HIGH:
            return ""
        return f"With this prior, the chance after a positive test is {float(chance):.6g}."

    return Question(
        f"""
        A test is positive for {sensitivity}% of the ill, and negative for {specificity}% of the
        well. Its leaflet says: "If you test positive, there is a {sensitivity}% chance that you are
        ill." Whether that is true depends on the prior, the share of those tested who are ill.
        """,
        [
            Witness(
                "counterexample",
                "Any prior for which a positive test leaves the chance of illness from 0.1 to 0.2.",
                example,
                flaw=flaw,
                weight=3,
            ),
            Number(
                "truthful",
                "The one prior for which the leaflet is right.",
                prior_for(s, s, t),
                weight=2,
                significant_figures=2,
                explanation="P(ill | positive) equals P(positive | ill) only when P(ill) equals "
                "P(positive): the false alarms must just make up for the missed cases.",
            ),
        ],
        [
            WrongAnswer(
                "posterior-for-prior",
                "Gives the chance after the test, not before it",
                "A positive test raises the chance, so the prior must start well below the target.",
                {"counterexample": (LOW + HIGH) / 2},
                recognise=lambda counterexample: LOW <= counterexample <= HIGH,
            ),
            WrongAnswer(
                "percentage",
                "Gives a percentage without its sign",
                "A hundredth of your number would do. Add `%`, or write the prior as a share of 1.",
                {"counterexample": 100 * example},
                recognise=lambda counterexample: (
                    not flaw(counterexample / 100) and not LOW <= counterexample <= HIGH
                ),
            ),
            WrongAnswer(
                "even-prior",
                "Assumes that half are ill",
                "That would do if the test erred equally often both ways. This one does not.",
                {"truthful": sp.S.Half},
            ),
            WrongAnswer(
                "rates-swapped",
                "Swaps the two error rates",
                "False alarms come from the well, and missed cases from the ill.",
                {"truthful": prior_for(t, t, s)},
            ),
        ],
    )


exercise = TypedExercise(
    id="base-rate",
    title="When is the leaflet right?",
    topic="bayes",
    hints=[
        "Write the chance after a positive test as a function of the prior $p$.",
        "Set it equal to your target and clear the fraction: the equation is linear in $p$.",
    ],
    laws=["bayes/sensitivity-is-the-posterior"],
    question=question,
    variants=grid(
        sensitivity=[90, 60, 70, 75, 80, 95],
        specificity=[80, 70, 85, 90],
        where=lambda sensitivity, specificity: sensitivity != specificity,
    ),
)
