"""Judges a count of wins that depends on chance."""

import math
from functools import cache

import numpy as np

TAIL = 1e-12  # of each side of each test: 500 tests fail right code less than once in 1e9
ROUNDING = 1e-6


@cache
def plausible_wins(games: int, chance: float) -> range:
    """Every count of wins but those in the two tails of the binomial distribution.

    >>> plausible_wins(100, 0.5)
    range(16, 85)
    """
    k = np.arange(games)
    log_ratios = np.log((games - k) / (k + 1) * chance / (1 - chance))
    masses = np.exp(games * math.log1p(-chance) + np.r_[0, log_ratios.cumsum()])
    too_few, too_many = ((side.cumsum() <= TAIL).sum() for side in (masses, masses[::-1]))
    return range(too_few, games + 1 - too_many)


def wins_behind(share: float, games: int) -> int | None:
    """The whole number of wins that gives this share, if there is one."""
    wins = round(min(max(share, 0), 1) * games)
    return wins if abs(share - wins / games) <= ROUNDING else None


def same_chance(wins: int, others: int, games: int) -> bool:
    """Whether two counts are within five standard deviations of each other."""
    total = wins + others
    return (wins - others) ** 2 <= 25 * total * (1 - total / (2 * games))
