"""Runs a job of our own in the warm interpreter.

Python and NumPy fill caches as they go. A fork that inherits them full has fewer pages to copy.
"""

import marshal
import pickle

import numpy as np

from lemmata.checker.sandbox.inside.job import Run
from lemmata.checker.sandbox.messages import Job

ROUNDS = 10  # Python specialises a function on its eighth call
NOWHERE = 1  # standard output is /dev/null

# It solves nothing, since every fork could read it.
USUAL_STEPS = """
import numpy as np

def f(X, y):
    w = np.zeros(X.shape[1])
    for x, label in zip(np.hstack([X]), y):
        w = 0.5 * w - label * np.dot(w, x) + int(w @ x > 0)
    return np.where(w >= 0, np.exp(-w), 1 / (w**2 + 1)), np.sum(np.abs(w)) <= X.mean()
"""


def rehearse() -> None:
    code = marshal.dumps(compile(USUAL_STEPS, "rehearsal", "exec"))
    cases = pickle.dumps([(np.eye(2), np.arange(2))])
    job = Job("f", "rehearsal", {"rehearsal": [(code, "rehearsal")]}, cases, [], 60, False)
    for _ in range(ROUNDS):
        run = Run(job, NOWHERE, holding=True)
        run.finish()
        run.clear_away()
