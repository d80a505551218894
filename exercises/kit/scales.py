"""Makes copies of an exercise's cases with very small and very large numbers.

Every factor is a power of two, so arithmetic that was exact stays exact.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import numpy as np

from lemmata.exercises.kit.arguments import Case
from lemmata.exercises.kit.slips import AuthorSlip

TINY, SMALL, LARGE, HUGE = 2.0**-14, 2.0**-11, 2.0**14, 2.0**20  # 6e-5, 5e-4, 2e4 and 1e6
NEGLIGIBLE = 1e-100  # Hypothesis draws numbers so small that scaling them up would overflow
ORDINARY = (2.0**-7, 2.0**9)  # the range of an ordinary argument's largest entry


class Scale:
    """Arguments that grow together: each is multiplied by one factor to its own power.

    The first named is brought to about 1e-4 and 1e6, or `only` to one of them. `when` tells the
    resulting cases that are fair.

    >>> Scale(X=1, rate=-1).applied({"X": [1.0, -0.5], "rate": 0.5, "steps": 3}, 2**10)
    {'X': [1024.0, -512.0], 'rate': 0.00048828125, 'steps': 3}
    """

    def __init__(
        self,
        *,
        only: Literal["small", "large"] | None = None,
        when: Callable[..., Any] | None = None,
        **powers: int,
    ) -> None:
        if not powers:
            raise AuthorSlip("A Scale must name an argument, as in Scale(X=1).")
        if only not in ("small", "large", None):
            raise AuthorSlip('The `only` of a Scale must be "small" or "large".')
        if not all(isinstance(power, int | float) for power in powers.values()):
            raise AuthorSlip("A Scale gives each argument a power, as in Scale(X=1, rate=-2).")
        self.powers, self.when, self.leader = powers, when, next(iter(powers))
        small, large = [TINY, SMALL], [HUGE, LARGE]
        self.magnitudes = {"small": small, "large": large, None: [HUGE, TINY, LARGE, SMALL]}[only]

    def applied(self, case: Case, magnitude: float) -> Case:
        """The case with the first argument's largest entry at a large magnitude, or its least at
        a small one. One whose first argument is all zeros stays as it is.
        """
        sizes = np.abs(case[self.leader], dtype=float).ravel()
        sizes[sizes < NEGLIGIBLE] = 0
        if not sizes.any():
            return case
        # Differences of entries get squared, so an array stays above 1e-4 and its squares 1e-8.
        least = sizes[sizes > 0].min() / (2 if np.ndim(case[self.leader]) else 1)
        present = sizes.max() if magnitude > 1 else least
        exponent = math.ceil(math.log2(magnitude / present) / self.powers[self.leader])
        return case | {
            name: (np.array(case[name]) * 2.0 ** (exponent * power)).tolist()
            for name, power in self.powers.items()
        }


def scaled_names(scales: Sequence[Scale] | None) -> list[str]:
    return list(dict.fromkeys(name for scale in scales or () for name in scale.powers))


def peaks(case: Case, names: Iterable[str]) -> list[float]:
    """The largest magnitude in each of these arguments, leaving out any that is all zeros."""
    return [peak for name in names if (peak := float(np.abs(case[name]).max(initial=0)))]
