"""Random formulas, printed by SymPy in each notation, must read back as themselves."""

import random
import re

import pytest
import sympy as sp
from sympy.printing.numpy import NumPyPrinter

from lemmata.checker.maths import compare, read
from lemmata.checker.maths.arithmetic.evaluation import DEFINITIONS

x, w = sp.symbols("x w_1", real=True)
lam = sp.Symbol("lamda", positive=True)
VARIABLES = {"x": "real", "w1": "real", "lamda": "positive"}
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
SEEDS = range(40)
SECOND_ARGUMENTS = {"atan2": [-3], "root": [-3], "binomial": [2]}

# Each is defined for every real argument.
OPERATIONS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b,
    lambda a, b: a / (1 + b**2),
    lambda a, b: a**2 * b,
    lambda a, b: a * sp.exp(-sp.sin(b)),
    lambda a, b: sp.tanh(a) + sp.cos(b),
    lambda a, b: sp.log(lam + a**2) * b,
    lambda a, b: sp.sqrt(2 + sp.sin(a)) - b,
    lambda a, b: sp.Abs(a - x) * b,
]


def formula(generator, depth=3):
    if depth == 0 or generator.random() < 0.15:
        ratio = sp.Rational(generator.randint(1, 9), generator.choice([1, 2, -3]))
        return generator.choice([x, w, lam, ratio, ratio * x])
    return generator.choice(OPERATIONS)(
        formula(generator, depth - 1), formula(generator, depth - 1)
    )


def plain(e):
    return str(e).replace("**", "^").replace("*", " ").replace("log", "ln").replace("w_1", "w1")


def unicode(e):
    text = re.sub(r"\*\*(\d+)", lambda m: m[1].translate(SUPERSCRIPTS), str(e))
    for old, new in [
        ("**", "^"),
        ("*", "·"),
        ("-", "−"),
        ("sqrt", "√"),
        ("lamda", "λ"),
        ("_1", "₁"),
    ]:
        text = text.replace(old, new)
    return text


NOTATIONS = [plain, unicode, sp.latex, lambda e: NumPyPrinter().doprint(e)]


def verdicts(typed, expected):
    return {compare(write(typed), expected, VARIABLES).verdict for write in NOTATIONS}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_formula_and_its_typesetting_read_back(seed):
    e = formula(random.Random(seed))
    assert verdicts(e, e) == {"equivalent"}
    typeset = compare(plain(e), e, VARIABLES).latex
    assert compare(typeset, e, VARIABLES).verdict == "equivalent"


@pytest.mark.parametrize("seed", SEEDS)
def test_rewriting_keeps_the_meaning(seed):
    e = formula(random.Random(100 + seed), 2)
    for rewritten in (sp.expand(e), sp.together(e), e.rewrite(sp.tanh, sp.exp)):
        assert verdicts(rewritten, e) == {"equivalent"}


@pytest.mark.parametrize("seed", SEEDS)
def test_perturbing_changes_it(seed):
    generator = random.Random(200 + seed)
    e, tiny = formula(generator), sp.Rational(1, 10 ** generator.randint(1, 60))
    edge = generator.randint(-1000, 1000)
    for change in (tiny, tiny * w * lam, tiny * (x - edge + sp.Abs(x - edge))):
        assert verdicts(e + change, e) == {"different"}


@pytest.mark.parametrize("name", [name for name in DEFINITIONS if hasattr(sp, name)])
def test_each_definition_agrees_with_sympy(name):
    agreed = 0
    for first in (sp.Rational(3, 5), sp.Rational(-3, 5), sp.Rational(7, 4), sp.Rational(-7, 4)):
        arguments = first, *SECOND_ARGUMENTS.get(name, ())
        value = getattr(sp, name)(*arguments).evalf(30)
        if value.is_real:
            typed = f"{name}({', '.join(map(str, arguments))})"
            assert (
                compare(f"|{typed} - ({value})| < 1e-25", sp.Lt(0, 1, evaluate=False), {}).verdict
                == "equivalent"
            )
            agreed += 1
    assert agreed


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_read_gives_the_exact_value(seed):
    generator = random.Random(seed)
    matrix = sp.Matrix(2, 3, lambda *_: sp.Rational(generator.randint(-99, 99), 8))
    assert {read(write(matrix)).value == matrix for write in NOTATIONS} == {True}
