"""Answers that the exercises find by short cuts agree with the reference's general solver."""

import pytest
import sympy as sp
from helpers import typed_result

from lemmata.exercises.bank import from_bank
from lemmata.reference.lagrange import symbolic

x, y = sp.symbols("x y", real=True)


def typed(values):
    return ", ".join(map(str, values))


@pytest.mark.parametrize("variant", [0, 26])
def test_just_the_kkt_points_that_are_no_minima_are_accepted(variant):
    a, b, radius = from_bank("kkt-saddle").variants[variant].values()
    f, disc = a * (x - 1) ** 2 - b * y**2, x**2 + y**2 <= radius**2
    wanted = {s.point for s in symbolic.kkt_points(f, disc) if s.kind != "minimum"}
    accepted = {
        s.point
        for s in symbolic.solve(f, disc)
        if typed_result("kkt-saddle", variant, point=typed(s.point)).score
    }
    assert accepted == wanted == {(1, 0)}


def test_the_far_side_is_the_maximum():
    p, q, k = from_bank("lagrange-far-side").variants[14].values()
    circle = x**2 + y**2 - k**2 * (p**2 + q**2)
    low, high = symbolic.solve((x - p) ** 2 + (y - q) ** 2, circle)
    answers = {"point": typed(high.point), "curvature": 2 - 2 * high.multipliers[0], "test": "c"}
    assert typed_result("lagrange-far-side", 14, **answers).status == "correct"
    assert typed_result("lagrange-far-side", 14, point=typed(low.point)).score == 0


@pytest.mark.parametrize("zero", ["0", "(0, 0)"])
def test_the_zero_vector_may_be_written_either_way(zero):
    result = typed_result("lagrange-cusp", point="1, 2", normal=zero, multiplier="none")
    assert result.status == "correct"


@pytest.mark.parametrize(
    ("exercise", "part", "point", "message"),
    [
        ("kkt-saddle", "lower", "2 cos(1), 2 sin(1)", ""),
        ("kkt-saddle", "lower", "2 cos(pi/7), 2 sin(pi/7)", ""),
        ("kkt-saddle", "lower", "2 cos(1), 2.000001 sin(1)", "outside the disc"),
        ("kkt-saddle", "lower", "1 - ln(6), ln(2) + ln(3)", "There f is"),
        ("kkt-saddle", "point", "2 cos(1), 2 sin(1)", "No λ"),
        ("kkt-saddle", "point", "1/2, 2 sin(acos(1/4))", "is a minimum"),
        ("lagrange-far-side", "point", "2 cos(1), 2 sin(1)", "not parallel"),
        ("lagrange-cusp", "point", "1 + ln(6)^2, 2 + (ln(2) + ln(3))^3", "further to the left"),
    ],
)
def test_a_point_is_on_a_curve_however_it_is_written(exercise, part, point, message):
    (marked,) = (p for p in typed_result(exercise, **{part: point}).parts if p.name == part)
    assert marked.status == ("wrong" if message else "correct")
    assert message in marked.message
