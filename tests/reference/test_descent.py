"""Descent and calculus as a library: outside oracles, users' own gradients, and bad input."""

import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from scipy import optimize, special
from sklearn.linear_model import LinearRegression

from lemmata.reference import data, descent

x, y = sp.symbols("x y")
p = sp.Symbol("p", positive=True)
u = sp.MatrixSymbol("u", 2, 1)
many = sp.symbols("v:8")
SIGMOID = 1 / (1 + sp.exp(-x))
ROSENBROCK = 100 * (y - x**2) ** 2 + (1 - x) ** 2

RIGHT_GRADIENTS = {
    "two variables": (ROSENBROCK, optimize.rosen_der),
    "saturating": (1e9 * SIGMOID, lambda v: 1e9 * special.expit(v) * (1 - special.expit(v))),
    "expanded": ((x - 1) ** 8, lambda v: np.polyval(np.polyder(np.poly([1] * 8)), v)),
    "cancelling": (sp.log(1 + x**8) / x**8, lambda v: 8 / (v + v**9) - 8 * np.log(1 + v**8) / v**9),
    "pole": (1 / (x - 1), lambda v: -1 / (v**2 - 2 * v + 1)),
    "kink": (sp.Max(x, 0) + abs(x), lambda v: (v >= 0) + np.sign(v)),
    "disc": (sp.sqrt(1 - x**2 - y**2), lambda v: -v / np.sqrt(1 - v @ v)),
    "far away": (sp.log(x - 1000), lambda v: np.exp(-np.log(v - 1000))),
    "many logarithms": (sum(v * sp.log(v) for v in many), lambda v: np.log(v) + 1),
    "tiny": (1e12 * x**2 + 1e-20 * y**2, lambda v: [2e12, 2e-20] * v),
    "rapid": (sp.sin(10**6 * x), lambda v: 1e6 * np.cos(1e6 * v)),
    "assumption": (sp.loggamma(p), special.digamma),
    "matrix": (u.T * u, lambda v: 2 * v),
}


@pytest.mark.parametrize(("f", "gradient"), RIGHT_GRADIENTS.values(), ids=RIGHT_GRADIENTS)
def test_a_right_gradient_passes_and_a_tenth_of_a_percent_does_not(f, gradient):
    def nearly(v):
        *others, last = gradient(v)
        return [*others, 1.001 * last]

    assert descent.check_gradient(f, gradient, cases=100) is None
    found = descent.check_gradient(f, nearly, cases=20)
    assert found.wrong == found.variables[-1:]
    assert found.got[-1] == pytest.approx(1.001 * found.expected[-1], rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("f", "gradient", "report"),
    [
        (x**2, lambda v: v, "At x = 1.0, ∂f/∂x is 2, but the gradient gives 1"),
        (sp.log(abs(x)), lambda v: 1 / abs(v), "At x = -1.0, ∂f/∂x is -1,"),
        (
            x * abs(x),
            lambda v: 2 * np.sqrt(v) ** 2,
            "At x = -1.0, ∂f/∂x is 2, but the gradient gives nan",
        ),
        (sp.Piecewise((x, x < 5000), (2 * x, True)), np.ones_like, "∂f/∂x is 2,"),
        (sp.sin(10**6 * x), lambda v: 1e6 * np.sin(1e6 * v), "∂f/∂x"),
        (x * y, lambda v: None, "At x = 0.0, y = 0.0, the gradient returned None"),
        (x * y, lambda v: 1, "not one number for each of x, y"),
        (x * y, lambda v: "xy", "not numbers"),
        (x * y, lambda v: v[2], "raised IndexError"),
    ],
)
def test_a_counterexample_is_simple_and_says_what_went_wrong(f, gradient, report):
    assert report in str(descent.check_gradient(f, gradient))


@pytest.mark.parametrize("seed", range(3))
def test_sigmoids_that_are_saturated_everywhere_raise_no_false_alarm(seed):
    def gradient(v):
        outputs = special.expit(100 * v + [300, -300])
        return 100 * outputs @ (1 - outputs)

    f = SIGMOID.subs(x, 100 * x + 300) + SIGMOID.subs(x, 100 * x - 300)
    assert descent.check_gradient(f, gradient, cases=20, seed=seed) is None


def test_a_gradient_may_take_its_variables_in_any_usual_way():
    def doubling_in_place(v):
        v *= 2
        return v

    A = sp.MatrixSymbol("A", 2, 2)
    assert descent.check_gradient(sp.sin(x), math.cos) is None
    assert descent.check_gradient(x * y**2, lambda y, x: (2 * x * y, y**2), [y, x]) is None
    assert descent.check_gradient(x**2 + y**2, doubling_in_place) is None
    assert descent.check_gradient(sp.trace(A * A), lambda A: 2 * A.T, A) is None


def test_a_domain_confines_the_points_and_the_counterexample():
    assert descent.check_gradient(abs(x), lambda v: 1, domain=(0, np.inf)) is None
    assert descent.check_gradient(abs(x) + y, lambda v: [-1, 1], domain={x: (-9, -8)}) is None
    assert descent.check_gradient(x**2, lambda v: v, domain=(70, 90)).point[0] in range(71, 90)


def test_gradient_and_hessian_agree_with_scipy():
    at = {x: -1.5, y: 2}
    slopes, curvature = descent.gradient(ROSENBROCK), descent.hessian(ROSENBROCK)
    assert list(map(float, slopes.subs(at))) == optimize.rosen_der([-1.5, 2]).tolist()
    assert np.array_equal(np.array(curvature.subs(at), float), optimize.rosen_hess([-1.5, 2]))


def test_variables_are_real_and_in_the_order_of_their_names():
    a, i = sp.IndexedBase("a"), sp.Symbol("i")
    assert list(descent.gradient(abs(x))) == [sp.sign(x)]
    assert list(descent.gradient(sp.Sum(i * a[i], (i, 1, 11)))) == list(range(1, 12))
    assert list(descent.gradient(x * y, x)) == [y]


@pytest.mark.parametrize(
    ("f", "kinds"),
    [
        (x**4 / 4 - 3 * x**2 / 2 + x, ["maximum", "minimum", "minimum"]),
        (x**3 + y**3 - 3 * x * y, ["minimum", "saddle"]),
        (x**6 / 6 - x**2 / 2 - x + y**2, ["minimum"]),  # at a root of a quintic
        (x**6 / 6 - x**2 / 2 - x + y + 1 / y, ["minimum", "saddle"]),
        (x**4, ["undecided"]),
        (x**3 + x, []),
        (sp.log(x) + x, []),
    ],
)
def test_critical_points_are_real_and_classified(f, kinds):
    assert sorted(point.kind for point in descent.critical_points(f)) == kinds


@pytest.mark.parametrize(
    ("f", "verdict"),
    [
        (p * sp.log(p), True),
        (sp.Max(0, 1 - x) + y**2, True),
        ((0.1 * x + 0.3 * y) ** 2, True),
        (x**4 + x**3 + x**2, True),
        (1 / x**2, False),
        (-abs(x), False),
        (sp.Min(x**2, 1), False),
        (-sp.log(x), None),
    ],
)
def test_convexity_is_not_misled_by_kinks_or_poles(f, verdict):
    assert descent.is_convex(f) is verdict


def test_least_squares_on_a_data_frame_agrees_with_scikit_learn():
    birds = pd.DataFrame(data.penguins().X)
    X, mass = birds[[0, 1, 2]], birds[3]
    expected = LinearRegression(fit_intercept=False).fit(X, mass).coef_
    np.testing.assert_allclose(descent.least_squares(X, mass), expected)


def test_the_numeric_functions_load_no_heavy_library():
    program = (
        "import sys; from lemmata.reference import backprop, convolution, descent;"
        "print(sorted({'sympy', 'hypothesis', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: descent.gradient_descent(lambda v: 2 * v, [1], 10, 1000), "diverged"),
        (lambda: descent.gradient_descent(lambda v: [1], [1, 2], 1, 1), r"has shape \(1,\)"),
        (lambda: descent.gradient_descent(np.sign, [1], 0, 1), "eta must be positive"),
        (lambda: descent.gradient_descent(np.sign, [1], 1, -1), "steps must be a whole number"),
        (lambda: descent.mse_descent([[9]], [1], 1, 1000), "diverged"),
        (lambda: descent.mse_descent([[1]], [1], 1, 1, batch_size=0), "batch size must be"),
        (lambda: descent.mse([1], [[1], [2]], [1]), "y must have 2 entries"),
        (lambda: descent.least_squares([[np.nan]], [1]), "X holds nan"),
        (lambda: descent.finite_differences(np.sum, [1e20]), "lost in rounding"),
        (lambda: descent.gradient("x**2"), "must be a SymPy expression"),
        (lambda: descent.gradient(sp.Matrix([x, y])), "a single value"),
        (lambda: descent.gradient(sp.Integer(3)), "no variables"),
        (lambda: descent.gradient(x, ["x"]), "must be a SymPy symbol"),
        (lambda: descent.gradient(x, [x, x]), "listed twice"),
        (lambda: descent.gradient(p, sp.Symbol("p")), "other assumptions"),
        (lambda: descent.critical_points(sp.sin(x) - x**2), r"no formula .* \[-2\*x \+ cos"),
        (lambda: descent.check_gradient(x * y, np.sign, x), "also depends on y"),
        (lambda: descent.check_gradient(x, [1]), "must be a function"),
        (lambda: descent.check_gradient(sp.floor(x), np.sign), "evaluate floor"),
        (lambda: descent.check_gradient(x, np.sign, domain={y: (0, 1)}), "the domain names"),
        (lambda: descent.check_gradient(x, np.sign, domain=3), r"must be \(low, high\)"),
        (lambda: descent.check_gradient(p, np.sign, domain=(-2, -1)), "is empty"),
        (lambda: descent.check_gradient(sp.log(-p), np.sign, cases=20), "too few for a verdict"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
