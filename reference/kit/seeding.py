"""Runs Hypothesis so that a seed alone decides what it draws."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar
from unittest import mock

import hypothesis
from hypothesis import HealthCheck, Phase
from hypothesis.internal.conjecture import providers
from hypothesis.strategies import SearchStrategy

T = TypeVar("T")


@contextmanager
def _without_local_constants() -> Iterator[None]:
    # Hypothesis mixes in the literals of every local module that happens to be loaded, and has
    # no setting against it. Its cache of permitted constants may hold them already.
    none = type(providers._local_constants)()
    with mock.patch.object(providers, "_get_local_constants", lambda: none):
        providers.CONSTANTS_CACHE.cache.clear()
        try:
            yield
        finally:
            providers.CONSTANTS_CACHE.cache.clear()


def for_all(
    strategy: SearchStrategy[T],
    test: Callable[[T], None],
    *,
    seed: int,
    cases: int,
    shrink: bool = True,
) -> None:
    """Call `test` on up to `cases` values. If it raises, its last call is on the shrunk value."""

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=cases,
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        # A busy machine must not break a law.
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.nested_given],
    )
    @hypothesis.given(strategy)
    def run(value: T) -> None:
        test(value)

    with _without_local_constants():
        run()


def draw(strategy: SearchStrategy[T], *, seed: int, cases: int) -> list[T]:
    """Up to `cases` values: fewer only where the strategy has no more."""
    values: list[T] = []
    for_all(strategy, values.append, seed=seed, cases=cases, shrink=False)
    return values
