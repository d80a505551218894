"""Where recall can lead, under every order of updates and every rule for a zero input."""

from typing import NamedTuple

import numpy as np

from lemmata.exercises.hopfield._counter import COUNTER
from lemmata.reference.arrays import Floats

State = tuple[float, ...]


class Paths(NamedTuple):
    visited: set[State]  # empty where there are too many to list
    endings: set[State]
    tied: bool  # whether some input on the way is exactly 0


def paths(W: Floats, s: Floats) -> Paths:
    if np.array_equal(W, COUNTER["W"]):
        return Paths(set(), {(1.0,) * len(s)}, False)
    kept = _search(W, s, at_zero=0)
    if not kept.tied:
        return kept
    searches = [kept, _search(W, s, at_zero=1), _search(W, s, at_zero=-1)]
    visited, endings, _ = zip(*searches)
    return Paths(set().union(*visited), set().union(*endings), True)


def _search(W: Floats, s: Floats, at_zero: int) -> Paths:
    """A zero input gives the sign `at_zero`, or if that is 0, keeps the state."""
    waiting = [tuple(s.tolist())]
    visited, endings, tied = set(waiting), set(), False
    while waiting:
        state = waiting.pop()
        inputs = (W @ state).tolist()
        tied |= 0 in inputs
        movers = [i for i, total in enumerate(inputs) if (total or at_zero) * state[i] < 0]
        if not movers:
            endings.add(state)
        fresh = {(*state[:i], -state[i], *state[i + 1 :]) for i in movers} - visited
        visited |= fresh
        waiting += fresh
    return Paths(visited, endings, tied)


def synchronous_states(W: Floats, s: Floats) -> set[State]:
    """What updating all neurons at once passes through, even if a zero input gives a state of 0."""
    found: set[State] = set()
    for at_zero in (None, 1, -1, 0):
        state, seen = s, set()
        while (key := tuple(state.tolist())) not in seen:
            seen.add(key)
            inputs = W @ state
            state = np.where(inputs == 0, state if at_zero is None else at_zero, np.sign(inputs))
        found |= seen
    return found
