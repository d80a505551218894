import numpy as np


def with_bias(X):
    return np.insert(X, 0, 1, axis=1)
