import pytest
import sympy as sp

from lemmata.checker.maths import check_derivation, compare

x, z = sp.symbols("x z")
REAL = {"x": "real", "z": "real"}
SQUARE = (x + 1) ** 2
SLOPE = sp.Derivative(1 / (1 + sp.exp(-z)), z)


@pytest.mark.parametrize(
    "text",
    [
        "(x+1)(x+1) = x^2 + x + x + 1 = x^2 + 2x + 1",
        "(x+1)(x+1)\nx^2 + x + x + 1\n\nx^2 + 2x + 1\n",
        "f(x) = (x+1)(x+1)\r\n  = x^2 + x +\r\n x + 1  # expand\r\n  = x^2 + 2x + 1",
        "1. (x+1)(x+1)\n2. x^2 + x + x + 1\n3. x^2 + 2x + 1",
        r"\begin{align} f &= \left(x+1\right)(x+1) \\ &= x^2+x+x+1 \\ &= x^2 + 2x + 1 \end{align}",
    ],
)
def test_steps_may_be_laid_out_in_any_usual_way(text):
    derivation = check_derivation(text, SQUARE, REAL)
    assert (derivation.broken, derivation.progress, derivation.last) == (None, 3, "x^2 + 2x + 1")


def test_only_the_step_that_slips_is_broken():
    text = "(x+1)(x+1)\n= x^2 + x + 1\n= x(x + 1) + 1"
    derivation = check_derivation(text, SQUARE, REAL)
    assert [step.holds for step in derivation.steps] == [True, False, True]
    assert derivation.broken.comparison.position == text.index("x^2")
    assert derivation.progress == 1


def test_an_unreadable_step_is_located_in_the_whole_text():
    text = "(x+1)(x+1)\n= x^2 + (2x + 1\n= x^2 + 2x + 1"
    derivation = check_derivation(text, SQUARE, REAL)
    assert [step.holds for step in derivation.steps] == [True, False, True]
    assert derivation.broken.comparison.position == text.index("(2x")


@pytest.mark.parametrize(
    "text", ["(x+1)^2", "(1 + x)² = ((x + 1))**2", "1*(x + 1)^2 + 0", "", "f ="]
)
def test_restating_the_question_earns_nothing(text):
    derivation = check_derivation(text, SQUARE, REAL)
    assert derivation.progress == 0
    assert compare(derivation.last, SQUARE, REAL).verdict == "unreadable"


def test_a_derivative_may_be_worked_out_gradually():
    text = "σ'(z) = d/dz (1+e^-z)^-1\n= -(1+e^-z)^-2 \\frac{d}{dz}(1+e^-z)\n= e^-z/(1+e^-z)^2"
    derivation = check_derivation(text, SLOPE, REAL)
    assert [(step.holds, step.restates) for step in derivation.steps] == [
        (True, True),
        (True, False),
        (True, False),
    ]
    assert check_derivation("d/dz σ(z)", SLOPE, REAL).progress == 0


@pytest.mark.parametrize(
    ("text", "broken_at"),
    [
        ("x^2 - 4 = 0\n(x - 2)(x + 2) = 0\nx = 2 or x = -2", None),
        ("2x^2 = 8 => x^2 = 4 ⇒ x = ±2", None),
        ("x^2 = 4\nso x = 2", 1),
        ("2x^2 = 10\nx^2 = 5", 0),
    ],
)
def test_successive_equations(text, broken_at):
    derivation = check_derivation(text, sp.Eq(2 * x**2 + 1, 9), REAL)
    assert derivation.broken_at == broken_at
    assert len(derivation.steps) > 1
