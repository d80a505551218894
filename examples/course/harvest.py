"""The course's own module, which every submission can import."""

import numpy as np


def load_apples():
    """Invented apples: each one's mass and width, and its variety, which is 0 or 1."""
    table = np.loadtxt("data/apples.csv", delimiter=",", skiprows=1)
    return table[:, :2], table[:, 2].astype(int)


def distances(X, centres):
    """The distance from each row of X to each centre."""
    return np.linalg.norm(X[:, None] - centres, axis=2)
