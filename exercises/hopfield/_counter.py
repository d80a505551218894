"""A small network that takes hundreds of sweeps to settle, in any order of updates.

A row of dominoes that slow would be too large to show, and would time out slow but sound code.
"""

import numpy as np

from lemmata.exercises.kit import Case

DOUBLINGS = 6  # 27 neurons: 254 sweeps in order, 128 in reverse, and 607 flips


def _counter() -> Case:
    """Each four neurons make all those before them turn on, off, and on again.

    It is built of neurons that are 0 or 1 and have biases. Every one starts off and ends on.
    """
    n = 1 + 4 * DOUBLINGS
    V, bias = np.zeros((n, n)), np.ones(n)
    for k in range(1, n, 4):
        all_on, reset, all_off, release = range(k, k + 4)
        push = np.maximum((V + V.T)[:k].clip(0).sum(axis=1) + bias[:k] + 3, 0)
        V[:k, k : k + 4] = np.column_stack([[2] * k, -push, [-2] * k, push])
        V[all_on, reset] = V[all_off, release] = push.sum() + 2
        V[reset, all_off] = 2
        bias[k : k + 4] = 1 - 2 * k, -1, -1, -push.sum() - 1

    # For states of ±1, the biases become weights from a neuron that a partner holds at +1.
    W = np.pad(V, (0, 2))
    W[:n, n] = (V + V.T).sum(axis=1) + 2 * bias
    W[n, n + 1] = abs(W[:n, n]).sum() + 1
    return {"W": (W + W.T)[::-1, ::-1], "s": [1, 1] + [-1] * n}


COUNTER = _counter()
