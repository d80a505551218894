import pytest
import sympy as sp
from sympy import exp, log, sqrt, tanh

from lemmata.reference.prover import proves_equal, proves_equal_quickly

x, y = sp.symbols("x y", real=True)
p = sp.Symbol("p", positive=True)
PROVERS = pytest.mark.parametrize("proves", [proves_equal, proves_equal_quickly])


@PROVERS
@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((1 + tanh(x / 2)) / 2, 1 / (1 + exp(-x))),
        (sp.Max(x, 0), (x + abs(x)) / 2),
        (sp.sin(2 * x), 2 * sp.sin(x) * sp.cos(x)),
        (log(1 + 1 / p), log(1 + p) - log(p)),
    ],
)
def test_identities_are_proved(proves, left, right):
    assert proves(left, right)


@PROVERS
@pytest.mark.parametrize(
    ("left", "right"),
    [
        (sqrt(x**2), x),
        (sp.Max(x, 0), x),
        (x + sp.Rational(1, 10**40), x),
        (sqrt(x * y), sqrt(x) * sqrt(y)),
    ],
)
def test_near_misses_are_not(proves, left, right):
    assert not proves(left, right)


def test_only_typed_answers_are_capped_by_size():
    power = (x + y) ** 30
    assert proves_equal(power, sp.expand(power))
    assert not proves_equal_quickly(power, sp.expand(power))


def test_matrices_and_plain_integers():
    assert proves_equal(sp.Matrix([x * (y + 1)]), sp.Matrix([x * y + x]))
    assert not proves_equal(sp.Matrix([x, y]), sp.Matrix([[x, y]]))
    assert proves_equal(10**500, 10**500) and not proves_equal(2, 3)
