"""Small networks for the exercises to draw on."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats


def symmetric(weights: ArrayLike) -> Floats:
    """The network whose weights are those above the diagonal."""
    upper: Floats = np.triu(np.array(weights, dtype=float), k=1)
    return upper + upper.T


def spins(rng: np.random.Generator, *shape: Any) -> Floats:
    return rng.choice([-1.0, 1.0], shape)


def written(state: Any) -> str:
    return f"({', '.join(str(int(value)) for value in state)})"


def not_spins(values: Any) -> str:
    """The flaw in a witness that should hold states."""
    return "" if set(values) <= {1, -1} else "Every neuron's state must be 1 or −1."
