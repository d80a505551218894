"""Which labels k-NN may give, whichever way its ties are broken."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from lemmata.reference.arrays import Floats, Integers

Winners = list[set[int]]  # for each query
EQUAL = 1e-9  # distances this close are equal but for rounding


def possible_winners(D: Floats, y: Integers, k: int) -> Winners:
    """Samples nearer than the kth all vote. So do enough, or more, of those just as far away.

    >>> possible_winners(np.array([[1, 2, 2, 2, 3]]), np.array([7, 7, 8, 8, 9]), k=3)
    [{8, 7}]
    """
    found = []
    for row in D:
        last = np.sort(row)[k - 1]
        level = abs(row - last) <= EQUAL * abs(last)
        sure, optional = Counter(y[(row < last) & ~level].tolist()), Counter(y[level].tolist())
        every = sure + optional
        # A label does best if all its own samples vote, and no rival's beyond that number.
        found.append(
            {
                label
                for label, votes in every.items()
                if votes >= max(sure.values(), default=0)
                and sum(min(rival, votes) for rival in every.values()) >= k
            }
        )
    return found


def among(labels: Floats, winners: Winners) -> list[bool]:
    return [
        any(abs(label - winner) <= 1e-6 for winner in allowed)
        for label, allowed in zip(labels.tolist(), winners)
    ]


def misreadings(X: Floats, Q: Floats, D: Floats, k: int) -> Iterator[tuple[Floats, int]]:
    """The distances and numbers of voters that mistaken code uses. Each has ties of its own."""
    steps = Q[:, None] - X
    aside = D.max() + 1  # puts a sample last
    nearest = D.argmin(axis=1)[:, None] == np.arange(len(X))
    yield D, k  # the right voters, miscounted
    yield D, min(k + 1, len(X))
    yield D, max(k - 1, 1)
    yield -D, k  # the farthest
    yield np.where(D == 0, aside, D), k  # without an exact match
    yield np.where(nearest, aside, D), max(min(k, len(X) - 1), 1)  # without the nearest
    yield abs(steps).sum(axis=2), k  # Manhattan distance
    yield abs(steps.sum(axis=2)).round(9), k  # added before squaring
    yield (steps[..., :-1] ** 2).sum(axis=2), k  # without the last feature


def wins_a_running_tally(got: Floats, D: Floats, y: Integers, k: int) -> bool:
    """Whether each label leads once the votes of all the queries so far are pooled."""
    tally: Counter[float] = Counter()
    for label, row in zip(got.tolist(), D):
        tally.update(y[np.argsort(row, kind="stable")[:k]].tolist())
        if tally[label] < max(tally.values()):
            return False
    return True


def crowded(D: Floats, k: int) -> Any:
    """For each query, whether any two of the samples that might vote are equally far away."""
    nearest = np.sort(D, axis=1)[:, : k + 1]
    return (np.diff(nearest) <= EQUAL * nearest[:, 1:]).any(axis=1)
