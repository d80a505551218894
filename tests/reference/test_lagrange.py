"""Users' own problems through the Lagrange solver, awkward and ill-posed ones included."""

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from sympy import Eq, Rational

from lemmata.reference import lagrange
from lemmata.reference.lagrange import symbolic
from lemmata.reference.signs import sign
from lemmata.reference.systems import real_solutions

x, y, z, c = sp.symbols("x y z c")
p, q = sp.symbols("p q", positive=True)
HALF = Rational(1, 2)


@pytest.mark.parametrize(
    ("f", "constraints", "expected"),
    [
        (x**2, [], {(0,): "minimum"}),
        (x, [Eq(x, 1), Eq(x, 2)], {}),
        (x**3, y, {(0, 0): "inconclusive"}),
        (x * y, Eq(x + y, 0.2), {(Rational(1, 10),) * 2: "maximum"}),
        (1 / x + 1 / y, Eq(x + y, 2), {(1, 1): "minimum"}),
        (p + q, Eq(p * q, 1), {(1, 1): "minimum"}),
        (sp.log(x) + sp.log(y), Eq(x**2 + y**2, 2), {(1, 1): "maximum"}),
        (-x * sp.log(x) - y * sp.log(y), Eq(x + y, 1), {(HALF, HALF): "maximum"}),
        (x**2 + y**2, [Eq(x + y, 1), Eq(2 * x + 2 * y, 2)], {(HALF, HALF): "minimum"}),
        ((x**2 + y**2) ** 2, z, {(0, 0, 0): "inconclusive"}),
        (x, [x >= 0, x <= 0], {(0,): "both"}),
        (x - y, [x >= 0, y >= 0], {(0, 0): "saddle"}),
        (x + 2 * y, [x + y >= 0, x >= 0, y >= 0], {(0, 0): "minimum"}),
        (x**2, [x >= 0, x <= 1], {(0,): "minimum", (1,): "maximum"}),
        (x**2 - y**2, y >= 0, {(0, 0): "saddle"}),
        (y, [y <= 2, x**2 + y**2 <= 4], {(0, -2): "minimum", (0, 2): "maximum"}),
        (x**2, [y >= 1, y <= 0], {}),
    ],
)
def test_points_and_their_kinds(f, constraints, expected):
    assert {s.point: s.kind for s in symbolic.solve(f, constraints)} == expected


def test_roots_with_no_formula_are_found():
    # The nearest point of y = x³ to (1, 2) solves a quintic that radicals cannot.
    (exact,) = symbolic.solve((x - 1) ** 2 + (y - 2) ** 2, Eq(y, x**3))
    grid = np.linspace(-3, 3, 60_001)
    assert float(exact.value) == pytest.approx(((grid - 1) ** 2 + (grid**3 - 2) ** 2).min(), 1e-5)


def test_close_roots_are_told_apart():
    gap = Rational(1, 10**40)
    roots = real_solutions([(x - 1) * (x - 1 - gap), y - x], [x, y])
    assert {(root[x], root[y]) for root in roots} == {(1, 1), (1 + gap, 1 + gap)}


def test_a_disguised_zero_has_no_sign_and_hides_none():
    zero = (1 + sp.sqrt(2)) ** 2 - 3 - 2 * sp.sqrt(2)
    assert [sign(e) for e in (zero, 1 + sp.sqrt(3) * zero, zero - HALF**200)] == [0, 1, -1]


def test_parameters_come_back_as_the_users_symbols():
    (best,) = symbolic.solve(x * y, Eq(p * x + q * y, c), [x, y])
    assert (best.point, best.kind) == ((c / (2 * p), c / (2 * q)), "maximum")
    cases = {s.point: s.provided for s in symbolic.kkt_points(x**2, x >= c, x)}
    assert cases == {(0,): (-c > 0,), (c,): (2 * c >= 0,)}


def test_a_level_edge_is_one_family():
    solutions = symbolic.kkt_points(-x - y, [x >= 0, y >= 0, x + y <= 1])
    assert [s.point for s in solutions] == [(0, 1), (1, 0), (1 - y, y)]
    assert {(s.value, s.kind) for s in solutions} == {(-1, "minimum")}


def test_singular_points_include_where_inequalities_touch():
    assert symbolic.singular_points(x, [y >= 0, y <= (1 - x) ** 3]) == [(1, 0)]
    assert symbolic.singular_points(x, Eq(x**2 + y**2, 1)) == []


def test_names_are_in_natural_order_and_never_clash():
    ten, two, taken = sp.symbols("x10 x2 lambda")
    problem = symbolic.problem(ten + two, taken)
    assert problem.variables == (taken, two, ten)
    assert str(problem.multipliers) == "(lambda',)"


def test_variables_may_be_entries_of_a_vector():
    w, i = sp.IndexedBase("w"), sp.Symbol("i", integer=True)
    (best,) = symbolic.solve(sp.Sum(w[i] ** 2, (i, 0, 2)), Eq(w[0] + w[1] + w[2], 3))
    assert (best.point, best.kind) == ((1, 1, 1), "minimum")


def test_a_search_may_start_near_the_edge_of_the_domain():
    best = lagrange.minimise(lambda v: -np.log(v[0]) - np.log(1 - v[0]), [0.95])
    assert best.point == pytest.approx([0.5])


def test_takes_data_frames():
    best = lagrange.minimise_quadratic(pd.DataFrame(np.eye(2)), [0, 0], [[1, 1]], pd.Series([2]))
    assert best.point.tolist() == [1, 1]


def first(v):
    return v[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: symbolic.solve("x*y", x), "f must be a scalar SymPy expression"),
        (lambda: symbolic.solve(x, "x - 1"), "constraint 1 must be a scalar SymPy expression"),
        (lambda: symbolic.solve(x, x + y == 1), "already False: .*sp.Eq"),
        (lambda: symbolic.solve(p, p >= 0), "already True"),
        (lambda: symbolic.solve(x, x > 0), "leaves out its own boundary"),
        (lambda: symbolic.solve(x + sp.oo, y), "real and finite"),
        (lambda: symbolic.solve(x, y, ["x"]), "must be a SymPy symbol"),
        (lambda: symbolic.solve(x, sp.Symbol("x", real=True)), "another symbol named x"),
        (lambda: symbolic.solve(abs(x), y), "not differentiable"),
        (lambda: symbolic.solve(sp.pi * x**6 + x**2 + x, y), "no formula"),
        (lambda: symbolic.solve(x * y * z, [x >= k for k in range(30)]), "the limit is 2,000"),
        (lambda: lagrange.multipliers([1, 0], [[0, 0]]), "no multipliers exist"),
        (lambda: lagrange.multipliers([1, 0], [[1]]), "normals must have 2 columns"),
        (lambda: lagrange.classify([[1, 0]], [[1, 0]]), "hessian must be square"),
        (lambda: lagrange.minimise_quadratic([[1]], [0], [[1], [2]], [1, 1]), "dependent"),
        (lambda: lagrange.minimise_quadratic(-np.eye(2), [0, 0], [[1, 1]], [1]), "no single"),
        (lambda: lagrange.minimise(lambda v: v, [1, 2]), "must be a single number"),
        (lambda: lagrange.minimise(first, [np.nan]), "x0 holds nan"),
        (lambda: lagrange.minimise(first, [1, 1], [lambda v: v[1]]), "fall without end"),
        (lambda: lagrange.minimise(first, [1], [first, lambda v: v[0] - 2]), "may contradict"),
        (lambda: lagrange.kkt_multipliers(first, [-1], [], [first]), "breaks a constraint"),
        (lambda: lagrange.kkt_multipliers(first, [1], [], [first]), "no multipliers exist"),
        (lambda: lagrange.kkt_multipliers(first, [0], [], [np.negative]), "single number"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
