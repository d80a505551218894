"""Activation functions and their slopes, accurate for every finite input."""

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_array


def sigmoid(z: ArrayLike) -> Floats:
    """1 / (1 + exp(−z)), entry by entry.

    >>> sigmoid([-1000, 0, 1000]).tolist()
    [0.0, 0.5, 1.0]
    """
    z = as_array(z, "z")
    small = np.exp(-np.abs(z))  # never overflows
    return np.where(z >= 0, 1, small) / (1 + small)
