"""An instructor's own exercises, with telltale words wherever a secret is."""

CODE = '''
import numpy as np

from lemmata.exercises.kit import CodeExercise, Mistake, seeded


def hinge_loss(scores, y):
    """The mean hinge loss."""
    secret_margin = 1 - y * scores
    return np.mean(np.maximum(0, secret_margin))


def direction(v):
    """A unit vector along v, of either sign."""
    return v / np.linalg.norm(v)


def sample(rng):
    n = rng.integers(1, 6)
    return {"scores": rng.integers(-8, 9, n) / 4, "y": rng.choice([-1, 1], n)}


hinge = CodeExercise(
    id="my-hinge",
    title="The hinge loss",
    statement="Write `hinge_loss(scores, y)`.",
    hints=["secret hint"],
    solution=hinge_loss,
    inputs=seeded(sample),
    cases=20,
    integers=["y"],
    examples=[{"scores": [2, 0.5], "y": [1, -1]}],
    edges=[{"scores": [31337], "y": [1]}],
    explain=lambda: "secret reason",
    mistakes=[Mistake("secret-sum", "secret title", "secret", edit={"np.mean": "np.sum"})],
)
unit = CodeExercise(
    id="my-direction",
    title="A direction",
    statement="Write `direction(v)`.",
    solution=direction,
    inputs=seeded(lambda rng: {"v": rng.integers(1, 9, 3)}),
    cases=20,
    examples=[{"v": [3, 4]}],
    accepts=lambda got, expected: np.allclose(got, expected) or np.allclose(got, -expected),
)
'''

TYPED = """
import sympy as sp

from lemmata.exercises.kit import *


def question(a):
    w = sp.Symbol("w", real=True)
    return Question(
        f"Differentiate $L = {a} w^{{2}}$ times 4567.",
        [
            Formula("slope", "$dL/dw$.", 9134 * a * w, variables={"w": "real"},
                    explanation="secret"),
            Number("at", f"Its value at ${a}$, and 1.", sp.Matrix([9134 * a * a, 9134 * a])),
        ],
        [WrongAnswer("secret-chain", "secret title", "secret hint", {"slope": 77777 * w})],
    )


VARIANTS = grid(a=[1, 10, 100])
slope = TypedExercise(id="my-slope", title="A slope", question=question, variants=VARIANTS)
"""

FILES = {
    "private_code.py": CODE,
    "private_typed.py": TYPED,
    "week.toml": 'title = "Week 4"\nvariants = "autumn"\n'
    'exercises = ["private_code.py", "private_typed.py", "perceptron-sum"]\n',
    "week.seed": "secret-seed\n",
}
