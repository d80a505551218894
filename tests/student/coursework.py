"""A course with a class, a pair of functions, a frame and a rule. Its secrets are called so."""

EXERCISES = '''
import functools
from statistics import fmean as secret_mean

import numpy as np
import pandas as pd

from lemmata.exercises import kit
from lemmata.exercises.kit import AtLeast, CodeExercise

SCALE = 1.5


class SecretBase:
    def transform(self, X):
        r"""Returns $s (X - \\mu)$."""
        return self.scale * (X - self.mean)


class Centre(SecretBase):
    """Subtracts the mean of the data that it was fitted to."""

    def __init__(self, scale=SCALE):
        self.scale = scale

    def fit(self, X):
        self.mean = self._secret(X)

    def _secret(self, X):
        return self.__more_secret(X)

    def __more_secret(self, X):
        return np.array([secret_mean(column) for column in X.T])


def fit_then_transform(Centre, X, X_new):
    model = Centre(scale=2)
    model.fit(X)
    return {"mean": model.mean, "new": model.transform(X_new)}


def forward(x, w):
    """Returns x * w, and a cache."""
    return x * w, (x, w)


def backward(upstream, cache):
    """Returns dx and dw."""
    return upstream * cache[1], upstream * cache[0]


def there(forward, x, w):
    return forward(x, w)[0]


def there_and_back(forward, backward, x, w):
    out, cache = forward(x, w)
    return backward(np.ones_like(out), cache)


def tallest(table: pd.DataFrame) -> pd.Series:
    """Each team's greatest height, the tallest first."""
    return table.groupby("team")["height"].max().sort_values(ascending=False)


@functools.cache
def steps(n):
    """The ways to climb n steps, one or two at a time."""
    if n < 0:
        raise ValueError("negative")
    return 1 if n < 2 else steps(n - 1) + steps(n - 2)


def classify(X):
    """Labels each row 0 or 1."""
    return (X[:, 0] > 0) * 1


def labelled(rng):
    X = rng.integers(-9, 9, (6, 2)) + 0.5
    return {"X": X, "secret_labels": X[:, 0] > 0}


def pair(rng):
    return {"x": rng.integers(1, 9, 3), "w": rng.integers(1, 9, 3)}


def teams(rng):
    return pd.DataFrame({"team": list("abab"), "height": rng.integers(150, 200, 4) + 0.5})


few = {"cases": 12}
centre = CodeExercise(
    solution=Centre,
    scenario=fit_then_transform,
    inputs=lambda rng: {"X": rng.integers(0, 9, (4, 2)), "X_new": rng.integers(0, 9, (2, 2))},
    **few,
)
out = CodeExercise(solution=forward, scenario=there, inputs=pair, rules=[kit.no_loops()], **few)
layer = CodeExercise(
    id="layer",
    title="Forward and back",
    solution=[forward, backward],
    scenario=there_and_back,
    returns=["dx", "dw"],
    inputs=pair,
    **few,
)
heights = CodeExercise(
    solution=tallest,
    inputs=teams,
    examples=[{"table": pd.DataFrame({"team": list("abc"), "height": [1.5, 1.75, np.nan]})}],
    ordered=True,
    **few,
)
stairs = CodeExercise(
    solution=steps,
    inputs=lambda rng: int(rng.integers(-3, 20)),
    examples=[{"n": 4}, {"n": -1}],
    **few,
)
accurate = AtLeast(0.9, "accuracy", lambda got, secret_labels: np.mean(got == secret_labels))
labels = CodeExercise(solution=classify, inputs=labelled, accepts=accurate, **few)
'''

FILES = {"own.py": EXERCISES, "week.toml": 'title = "Week 5"\nexercises = ["own.py"]\n'}

CENTRE = """class Centre:
    def __init__(self, scale=1.5):
        self.scale = scale

    def fit(self, X):
        self.mean = X.mean(axis=0)

    def transform(self, X):
        return self.scale * (X - self.mean)
"""
FORWARD = "def forward(x, w):\n    return x * w, {'x': x, 'w': w}\n"
BACKWARD = "def backward(d, kept):\n    return d * kept['w'], d * kept['x']\n"
OTHERS = """def tallest(table):
    return table.groupby("team").height.max().sort_values(ascending=False)

def steps(n):
    if n < 0:
        raise ValueError(n)
    return 1 if n < 2 else steps(n - 1) + steps(n - 2)

def classify(X):
    return X[:, 0] > 0
"""
RIGHT = "\n".join(["import numpy as np\n", CENTRE, FORWARD, BACKWARD, OTHERS])
LOOPING = ("x * w, {", "np.array([a * b for a, b in zip(x, w)]), {")
