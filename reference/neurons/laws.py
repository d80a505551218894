"""Laws and traps of threshold units."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

from lemmata.reference.arrays import Floats, with_bias_input
from lemmata.reference.kit import (
    Identities,
    Tolerance,
    assert_close,
    assert_equal,
    exhausted,
    proved,
    reproduced,
    tested,
    trap,
)
from lemmata.reference.kit.strategies import arrays, with_targets
from lemmata.reference.neurons import numeric, symbolic

SOLVER = Tolerance("the linear programme is feasible to 1e-7", absolute=1e-6, relative=1e-6)
ROWS = [(0, 0), (0, 1), (1, 0), (1, 1)]


def units() -> Iterator[tuple[tuple[int, ...], tuple[int, ...], int]]:
    for n in range(1, 5):
        yield from product(product((0, 1), repeat=n), product((1, -1), repeat=n), range(-n, n + 2))


@exhausted(
    "A McCulloch-Pitts neuron fires when its active excitatory inputs outnumber its active "
    "inhibitory ones by at least the threshold.",
    over=units,
    scope="every unit and input with up to 4 wires",
)
def neuron_counts_votes(unit: tuple[tuple[int, ...], tuple[int, ...], int]) -> None:
    x, w, threshold = unit
    active = [weight for weight, on in zip(w, x) if on]
    fires = active.count(1) - active.count(-1) >= threshold
    assert_equal(numeric.mcp_neuron(x, w, threshold), fires)


@exhausted(
    "One neuron computes AND, OR, NAND or NOR: only the weights' sign and the threshold change.",
    over=lambda: [("AND", 1, 2), ("OR", 1, 1), ("NAND", -1, -1), ("NOR", -1, 0)],
    scope="every row of the four gates",
)
def one_neuron_computes_the_gates(gate: tuple[str, int, int]) -> None:
    name, weight, threshold = gate
    outputs = [numeric.mcp_neuron(x, [weight] * 2, threshold) for x in numeric.boolean_inputs(2)]
    assert_equal(outputs, numeric.GATES[name])


@tested(
    "A threshold unit's outputs are the one truth table whose four inequalities its weights meet.",
    w=arrays(3, low=-2, high=2, step=0.5),
)
def outputs_meet_their_demands(w: Floats) -> None:
    outputs = numeric.threshold_layer(numeric.boolean_inputs(2), [w])[:, 0]
    weights = dict(zip((symbolic.b, symbolic.w1, symbolic.w2), w))
    assert all(demand.subs(weights) for demand in symbolic.demands(outputs.tolist()))


@proved(
    "XOR's four inequalities contradict one another: the two rows that fire add up to "
    "$2b + w_1 + w_2 > 0$, and the two silent rows to $2b + w_1 + w_2 \\le 0$.",
    scope="all real weights",
)
def xor_demands_contradict() -> Identities:
    firing, silent = symbolic.added_demands(numeric.GATES["XOR"])
    yield firing.lhs, silent.lhs
    yield firing.lhs, 2 * symbolic.b + symbolic.w1 + symbolic.w2


@exhausted(
    "Two layers compute XOR, as “OR but not AND”.", over=lambda: ROWS, scope="every row of XOR"
)
def two_layers_compute_xor(row: tuple[int, int]) -> None:
    layers = [[[0, 1, 1], [-1, 1, 1]], [[0, 1, -1]]]
    output = numeric.threshold_network([row], layers)
    assert output.dtype == np.int64, f"bits are whole numbers, not {output.dtype}"
    assert_equal(output, [[row[0] ^ row[1]]])
    assert_equal(output, [[numeric.GATES["XOR"][ROWS.index(row)]]])


def assert_certified(X: Floats, t: Floats) -> bool:
    """Check the verdict's certificate by plain arithmetic, and return the verdict."""
    verdict = numeric.separability(X, t)
    if verdict.separable:
        assert verdict.weights is not None and verdict.mixture is None
        margins = (2 * t - 1) * (with_bias_input(X) @ verdict.weights)
        assert margins.min() >= 1 - SOLVER.absolute, f"a row has margin {margins.min()}"
    else:
        assert verdict.mixture is not None and verdict.mixture.min() >= -SOLVER.absolute
        ones, zeros = verdict.mixture * t, verdict.mixture * (1 - t)
        assert_close([ones.sum(), zeros.sum()], [1, 1], SOLVER)
        assert_close(ones @ X, zeros @ X, SOLVER)
    return verdict.separable


LABELLED_POINTS = with_targets(arrays((1, 8), (1, 3)), among=[0.0, 1.0])


@tested(
    "Either a hyperplane separates two classes, or some point is an average of each of them. "
    "The separability test returns whichever exists.",
    data=LABELLED_POINTS,
)
def separability_is_certified(data: tuple[Floats, Floats]) -> None:
    assert_certified(*data)


@tested(
    "Separability does not depend on the features' units.",
    data=LABELLED_POINTS,
    unit=st.sampled_from([2.0**-40, 2.0**40]),
)
def separability_ignores_units(data: tuple[Floats, Floats], unit: float) -> None:
    X, t = data
    assert numeric.separability(X * unit, t).separable == numeric.separability(X, t).separable


def threshold_functions(n: int) -> set[tuple[int, ...]]:
    """The truth tables of all units with whole weights up to 3, which suffice for n ≤ 4."""
    W = [(b, *w) for w in product(range(-3, 4), repeat=n) for b in range(-3 * n, 3 * n + 2)]
    return set(map(tuple, numeric.threshold_layer(numeric.boolean_inputs(n), W).T.tolist()))


@reproduced(
    "Of the 4, 16, 256 and 65,536 Boolean functions of 1 to 4 inputs, one unit computes "
    "4, 14, 104 and 1,882.",
    figure="threshold-functions",
)
def separable_functions_are_rare(inputs: dict[str, Any]) -> dict[str, Any]:
    return {"count": [len(threshold_functions(n)) for n in inputs["n"]]}


def small_truth_tables() -> Iterator[tuple[int, tuple[int, ...], bool]]:
    for n in (1, 2, 3):
        computable = threshold_functions(n)
        yield from ((n, table, table in computable) for table in product((0, 1), repeat=2**n))


@exhausted(
    "The separability test accepts exactly the Boolean functions that a search over weights finds.",
    over=small_truth_tables,
    scope="every function of up to 3 inputs",
)
def separability_agrees_with_search(function: tuple[int, tuple[int, ...], bool]) -> None:
    n, table, computable = function
    X = numeric.boolean_inputs(n).astype(float)
    assert assert_certified(X, np.array(table, dtype=float)) == computable


@trap(
    "A gate such as AND needs no bias.",
    truth="With $b = 0$ the silent rows 01 and 10 demand $w_2 \\le 0$ and $w_1 \\le 0$, so row 11 "
    "cannot reach $w_1 + w_2 > 0$. OR does manage without one.",
    fails_at={"gate": "AND"},
    holds_at={"gate": "OR"},
)
def and_needs_no_bias(gate: str) -> bool:
    # With no bias only the signs of w1, w2 and w1 + w2 matter, and this grid has every pattern.
    unbiased = [(0, *w) for w in product(range(-2, 3), repeat=2)]
    tables = numeric.threshold_layer(ROWS, unbiased).T.tolist()
    return list(numeric.GATES[gate]) in tables
