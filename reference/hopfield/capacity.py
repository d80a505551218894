"""How many random patterns a network can hold. Its load is patterns stored per neuron."""

import math
from statistics import NormalDist

import numpy as np

from lemmata.reference.arrays import as_count, as_positive
from lemmata.reference.hopfield.numeric import hebbian_weights, hopfield_recall


def bit_error_rate(load: float) -> float:
    """The chance that a neuron of a stored pattern is unstable, in a large network.

    >>> round(bit_error_rate(0.138), 4)
    0.0036
    """
    return math.erfc(1 / math.sqrt(2 * as_positive(load, "load"))) / 2


def load_for_error_rate(rate: float) -> float:
    """The load at which this share of a stored pattern's neurons is unstable.

    >>> round(load_for_error_rate(0.01), 3)
    0.185
    """
    if as_positive(rate, "rate") >= 0.5:
        raise ValueError(f"rate must be below 0.5, which is pure chance, but is {rate}")
    return 1 / NormalDist().inv_cdf(rate) ** 2


def critical_load() -> float:
    """The load past which errors breed errors and memories vanish, by mean-field theory.

    >>> round(critical_load(), 4)
    0.1379
    """
    from scipy.optimize import minimize_scalar  # slow to import, and only this function needs it

    def load(y: float) -> float:
        return (math.erf(y) / y - 2 / math.sqrt(math.pi) * math.exp(-(y**2))) ** 2 / 2

    return load(float(minimize_scalar(lambda y: -load(y), bounds=(1, 2)).x))


def recall_overlap(neurons: int, patterns: int, rng: np.random.Generator) -> float:
    """Store random patterns, start recall from each, and average the overlap s·y/n at the end.

    It is 1 if every memory is intact, and near 0 for states that are unrelated to them.

    >>> recall_overlap(100, 3, np.random.default_rng(0))
    1.0
    """
    Y = rng.choice([-1, 1], size=(as_count(patterns, "patterns"), as_count(neurons, "neurons")))
    return float(np.mean(hopfield_recall(hebbian_weights(Y), Y) * Y))
