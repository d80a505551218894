"""The Monty Hall game, exactly and by simulation.

The player picks a door. The host opens one other door, and may offer a switch to one of the rest.

- A "knowing" host always shows a goat and always makes the offer.
- An "ignorant" host opens a door at random; if it hides the car, there is no offer.
- A "hostile" host shows a goat, but makes the offer only to a player who has picked the car.
- A "kind" host shows a goat, but makes the offer only to a player who has not.

Every chance of winning is among the games in which the offer is made.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmata.reference.arrays import Integers, as_count

HOSTS = ("knowing", "ignorant", "hostile", "kind")
BATCH = 2**16  # games held in memory at once


class Games(NamedTuple):
    """An entry for each game; doors are numbered from 0."""

    car: Integers
    picked: Integers
    opened: Integers
    switched: Integers  # where a switching player goes
    offered: NDArray[np.bool_]


def monty_hall_exact(doors: int = 3, switch: bool = True, host: str = "knowing") -> Fraction:
    """The chance of winning, by Bayes's theorem on whether the first pick was right.

    >>> [str(monty_hall_exact(host=host)) for host in HOSTS]
    ['2/3', '1/2', '0', '1']
    """
    doors = _checked(doors, host)
    offer_if_right = host != "kind"
    offer_if_wrong = Fraction(doors - 2, doors - 1) if host == "ignorant" else host != "hostile"
    right = Fraction(1, doors) * offer_if_right
    wrong = Fraction(doors - 1, doors) * offer_if_wrong
    wins = wrong / (doors - 2) if switch else right
    return wins / (right + wrong)


def monty_hall_games(
    trials: int, doors: int, rng: np.random.Generator, host: str = "knowing"
) -> Games:
    """Play `trials` games, and record every door.

    >>> games = monty_hall_games(100, 3, np.random.default_rng(0))
    >>> bool((games.opened == games.car).any())
    False
    """
    doors = _checked(doors, host)
    car, picked = rng.integers(doors, size=(2, as_count(trials, "trials")))
    opened = _any_door_but(picked, picked if host == "ignorant" else car, doors, rng)
    switched = _any_door_but(picked, opened, doors, rng)
    offered = {"hostile": picked == car, "kind": picked != car}.get(host, opened != car)
    return Games(car, picked, opened, switched, offered)


def monty_hall(
    trials: int, doors: int, switch: bool, rng: np.random.Generator, host: str = "knowing"
) -> float:
    """The share of simulated games that the player wins.

    >>> round(monty_hall(100_000, 3, True, np.random.default_rng(0)), 1)
    0.7
    """
    wins = offers = 0
    for played in range(0, as_count(trials, "trials"), BATCH):
        games = monty_hall_games(min(BATCH, trials - played), doors, rng, host)
        final = games.switched if switch else games.picked
        wins += int((games.offered & (final == games.car)).sum())
        offers += int(games.offered.sum())
    if not offers:
        raise ValueError(f"the {host} host made no offer in {trials} trials; play more")
    return wins / offers


def _any_door_but(one: Integers, other: Integers, doors: int, rng: np.random.Generator) -> Integers:
    """Draw among the doors that are left, then step over the one or two that are not."""
    differ = one != other
    door: Integers = rng.integers(doors - np.where(differ, 2, 1))
    door += door >= np.minimum(one, other)
    door += differ & (door >= np.maximum(one, other))
    return door


def _checked(doors: int, host: str) -> int:
    if host not in HOSTS:
        raise ValueError(f"host must be one of {', '.join(HOSTS)}, but is {host!r}")
    return as_count(doors, "doors", least=3)
