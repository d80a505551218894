"""Each kind of evidence can fail, and says honestly what it covered."""

import importlib
import sys

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume
from hypothesis import strategies as st

from lemmata.reference import kit
from lemmata.reference.kit.laws import Broken, Effort, published
from lemmata.reference.kit.seeding import draw
from lemmata.reference.kit.strategies import arrays, generators, numbers
from lemmata.reference.time_limit import OutOfTime, cpu_limit

x = sp.Symbol("x", real=True)


def evidence(declaration, function, **effort):
    return declaration(function).gather(Effort(**effort))


def breakage(declaration, function, **effort):
    with pytest.raises(Broken) as caught:
        evidence(declaration, function, **effort)
    return caught.value


def test_a_proof_states_its_scope():
    identities = [((x + 1) ** 2, x**2 + 2 * x + 1)]
    assert evidence(kit.proved("", scope="every x"), lambda: identities) == "for every x"


@pytest.mark.parametrize(
    "identities",
    [
        [],
        [(x, x), (x, -x)],
        [(x, x * sp.Rational(1001, 1000))],
        [(sp.sqrt(x**2), x)],
        [(sp.Matrix([x, 1]), sp.Matrix([[x, 1]]))],
        [(sp.nan, sp.nan)],
    ],
    ids=str,
)
def test_a_false_or_empty_proof_is_broken(identities):
    assert "prove" in breakage(kit.proved("", scope=""), lambda: identities).reason


def small(n):
    assert n < 37, "too big"


def test_exhaustion_counts_its_cases_and_reaches_the_last():
    def up_to(end):
        return kit.exhausted("", over=lambda: range(end), scope="all")

    assert evidence(up_to(37), small) == "all (37 cases)"
    assert breakage(up_to(38), small).counterexample == "37"
    assert "empty" in breakage(up_to(0), small).reason


def test_a_tested_law_shrinks_its_counterexample():
    broken = breakage(kit.tested("", n=st.integers(0, 10**6)), small)
    assert broken.counterexample == "n=37"
    assert broken.reason.startswith("too big")


def test_a_crash_breaks_a_tested_law():
    broken = breakage(kit.tested("", n=st.integers(0, 3)), lambda n: 1 / n)
    assert (broken.reason, broken.counterexample) == ("ZeroDivisionError: division by zero", "n=0")


def test_a_counterexample_is_the_input_as_it_was_before_the_law_changed_it():
    def spoils(v):
        v += 1
        raise AssertionError("always")

    assert breakage(kit.tested("", v=arrays(2)), spoils).counterexample == "v=array([0.0, 0.0])"


def test_the_count_is_of_the_cases_that_ran():
    ran = []

    def evens(n):
        assume(n % 2 == 0)
        ran.append(n)

    assert evidence(kit.tested("", n=st.integers(0, 9)), evens) == f"on {len(ran)} cases"
    assert set(ran) == {0, 2, 4, 6, 8}
    assert evidence(kit.tested("", cases=3, n=st.integers()), lambda n: None, factor=20) == (
        "on 60 cases"
    )


def test_a_law_that_filters_out_its_inputs_is_broken():
    broken = breakage(kit.tested("", n=st.integers()), lambda n: assume(False))
    assert "filter" in broken.reason and not broken.counterexample


def test_an_endless_case_is_the_counterexample():
    def spins(n):
        while n:
            pass

    with cpu_limit(0.3):
        broken = breakage(kit.tested("", n=st.just(1)), spins)
    assert "still running" in broken.reason and broken.counterexample == "n=1"


def test_the_time_limit_passes_through_code_that_catches_everything():
    with pytest.raises(OutOfTime), cpu_limit(0.02):
        while True:
            try:
                sum(range(1000))
            except Exception:
                continue


def test_a_published_figure_must_be_met_to_its_printed_digits():
    figure = kit.reproduced("", figure="unit-ball")
    volumes = np.array(published("unit-ball")["expected"]["V"])
    assert "second-hand" in evidence(figure, lambda inputs: {"V": volumes})
    for wrong in (volumes + 1e-6, volumes[:-1], volumes * np.nan):
        assert breakage(figure, lambda inputs, V=wrong: {"V": V}).reason.startswith("V: got")


def test_a_figure_seen_in_its_source_is_not_called_second_hand():
    figure = kit.reproduced("", figure="conv-size")
    found = evidence(figure, lambda inputs: {"size": [4, 3, 5, 55]})
    assert found == f"from {published('conv-size')['source']}"


def test_a_trap_must_go_both_ways():
    trap = kit.trap("", truth="", fails_at={"n": 1}, holds_at={"n": 2})
    assert evidence(trap, lambda n: n == 2) == "n=1"
    assert breakage(trap, lambda n: True).counterexample == "n=1"
    assert breakage(trap, lambda n: False).counterexample == "n=2"


@pytest.mark.parametrize(
    ("actual", "expected"),
    [([], []), ([1, 1], 1), ([[1]], [1]), (np.nan, np.nan), (1 + 1e-9, 1), (np.inf, 1), (1j, 0)],
)
def test_assert_close_refuses(actual, expected):
    with pytest.raises(AssertionError):
        kit.assert_close(actual, expected)


def test_assert_equal_allows_no_rounding():
    kit.assert_close(0.1 + 0.2, 0.3)
    with pytest.raises(AssertionError):
        kit.assert_equal(0.1 + 0.2, 0.3)


def test_a_seed_alone_decides_the_cases(tmp_path, monkeypatch):
    strategy = st.tuples(st.integers(), st.floats(allow_nan=False))
    before = draw(strategy, seed=1, cases=150)
    (tmp_path / "literals.py").write_text(f"N = {[*range(1234, 1434), 0.123, 45.6]}")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("literals")
    after = draw(strategy, seed=1, cases=150)
    del sys.modules["literals"]
    assert after == before != draw(strategy, seed=2, cases=150)


def test_shared_strategies_stay_on_their_grid_and_reach_its_ends():
    grid = {-1, -0.5, 0, 0.5, 1}
    assert set(draw(numbers(-1, 1, 0.5), seed=0, cases=20)) == grid
    drawn = draw(arrays((1, 3), 2, low=-1, high=1, step=0.5), seed=0, cases=30)
    assert {array.shape for array in drawn} == {(1, 2), (2, 2), (3, 2)}
    assert set(np.concatenate(drawn).flat) == grid


def test_a_generator_prints_as_the_call_that_makes_it():
    for generator in draw(generators(), seed=0, cases=3):
        assert eval(repr(generator)).random() == generator.random()
