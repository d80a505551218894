"""Networks on which a recall that is nearly right goes wrong."""

import numpy as np

from lemmata.exercises.hopfield._counter import COUNTER
from lemmata.exercises.hopfield._networks import spins, symmetric
from lemmata.exercises.kit import Case
from lemmata.reference import hopfield


def _dominoes(n: int, step: int) -> Case:
    """Each neuron follows its neighbour on one side: a sweep from the other side moves only one."""
    # A pair apart from the chain tells stopping too soon from updating all at once.
    W = symmetric(np.diag([*range(1, n), 0, 1], k=1))
    return {"W": W[::step, ::step], "s": ([-1] * (n - 2) + [1, 1, 1, -1])[::step]}


def _noisy_memory(n: int, *flipped: int) -> Case:
    pattern = spins(np.random.default_rng(n), n)
    noise = [-1 if i in flipped else 1 for i in range(n)]
    return {"W": hopfield.hebbian_weights(pattern), "s": pattern * noise}


def _network(s: list[int], *upper_rows: list[int]) -> Case:
    W = np.zeros((len(s), len(s)))
    W[np.triu_indices(len(s), k=1)] = np.concatenate(upper_rows)
    return {"W": symmetric(W), "s": s}


EDGES = [
    *({"W": np.zeros((len(s), len(s))), "s": s} for s in ([1], [-1], [1, -1])),
    *({"W": [[0, w], [w, 0]], "s": [1, v]} for w in (1, -1, 2**-14, 2**-24) for v in (1, -1)),
    _network([1, -1, 1], [1, 1], [1]),
    *(_dominoes(n, step) for n in (5, 12) for step in (1, -1)),
    _noisy_memory(30, 0),
    _noisy_memory(30, 29),
    _noisy_memory(16, 3, 8, 9),
    _noisy_memory(8, 0, 1, 2, 4, 7),  # nearer to the memory's negative
    # A flip at a zero input leaves the energy level, yet unsettles another neuron.
    _network([1, 1, 1], [4, 2], [-4]),
    _network([1, -1, 1], [-3, -2], [3]),
    _network([1, -1, 1], [-2, 0], [2]),
    _network([-1, 1, 1], [-4, 0], [-4]),
    # The lowest stable state is out of reach, and then the nearest.
    _network([-1, 1, 1, -1, -1], [0, 0, 0, -1], [3, -2, 2], [4, -3], [4]),
    _network([1, 1, 1, 1, -1], [1, -3, 4, 1], [0, 1, -3], [0, 0], [4]),
    # Updating all at once for a while leads where single updates cannot.
    _network([-1, -1, -1, -1], [5, -5, -5], [3, 3], [-3]),
    _network([-1, 1, 1, -1], [-3, -1, 1], [1, -3], [5]),
    _network([-1, -1, -1, 1, -1, -1], [-5, -1, 5, 3, 5], [5, -1, -3, 5], [3, 5, -1], [-3, -3], [1]),
    COUNTER,
]
