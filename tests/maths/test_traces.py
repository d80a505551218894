import pytest
import sympy as sp

from lemmata.checker.maths import mark_trace


def fibonacci(_, row):
    return row[1], row[0] + row[1]


def statuses(text, *arguments, **options):
    marks = mark_trace(text, *(arguments or ((1, 2), fibonacci, 3)), **options)
    return " ".join(row.status for row in marks.rows)


@pytest.mark.parametrize(
    "text",
    [
        "2 3\n3 5\n5 8",
        "2, 3\r\n3, 5\r\n\r\n5, 8\r\n",
        "2,3\n3,5\n5,8",
        "2\t3\n3\t5\n5\t8",
        "2; 3\n3; 5\n5; 8",
        "2,0 3,0\n3,0 5,0\n5,0 8,0",
        "2. 3.\n3. 5.\n5. 8.",
        "[[2, 3], [3, 5], [5, 8]]",
        "[2 3; 3 5; 5 8]",
        "(2, 3)\n(3, 5)\n(5, 8)",
        'Week: 3\n"a","b"\n"2","3"\n,\n"3","5"\n"5","8"',
        "w1 w2\n2 3\n3 5\n5 8",
        "| w1 | w2 |\n|---|--:|\n| 2 | 3 |\n| 3 | 5 |\n| 5 | 3 + 5 = 8 |",
        "step a b\n0 1 2\n1 2 3\n2 3 5\n3 5 8",
        "1: 2 3\n2: 3 5\n3: 5 8",
        "1. 2 3\n2. 3 5\n3. 5 8",
        "Step 1: a = 2, b = 3\nStep 2: a = 3, b = 5\nStep 3: a = 5, b = 8",
        "\\begin{tabular}{cc}\na & b \\\\ \\hline\n2 & 3 \\\\\n3 & 5 \\\\\n5 & 8\n\\end{tabular}",
    ],
)
def test_a_table_may_be_laid_out_in_any_usual_way(text):
    assert statuses(text) == "right right right"


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("2 4\n4 6\n6 10", "slip follows follows"),
        ("2 4\n3 5\n5 8", "slip right right"),
        ("2 4\n4 7\n7 11", "slip slip follows"),
        ("2 3\n3 5", "right right missing"),
        ("2 3\n5 8", "right missing right"),
        ("2 3\n3 ?\n5 8", "right slip right"),
        ("2 4\n4\n6 10", "slip slip follows"),
        ("0 0\n0 0\n0 0", "slip follows follows"),
        ("", "missing missing missing"),
    ],
)
def test_a_slip_costs_once(text, marks):
    assert statuses(text) == marks


def test_a_slip_names_its_entries():
    marks = mark_trace("2 3\n3 6\n6 9\n9 15", (1, 2), fibonacci, 3)
    assert (marks.rows[1].wrong, marks.rows[1].values) == ((1,), (3, 6))
    assert (marks.earned, marks.extra) == (2, 1)


def test_rounding_may_be_carried_or_not():
    rule = ([sp.Rational(1, 30)], lambda _, row: [row[0] * 10], 3)
    assert statuses("0.33\n3.33\n33.33", *rule, decimal_places=2) == "right right right"
    assert statuses("0.33\n3.3\n33", *rule, decimal_places=2) == "right follows follows"
    assert statuses("0.34\n3.4\n34", *rule, decimal_places=2) == "slip follows follows"
    assert statuses("0.33\n10/3\n100/3", *rule) == "slip right right"


def test_a_pasted_float_is_not_a_slip():
    rule = ([sp.Rational(1, 10)], lambda _, row: [row[0] + sp.Rational(1, 10)], 2)
    assert statuses("0.2\n0.30000000000000004", *rule) == "right right"
    assert statuses("0.2\n0.300000000001", *rule) == "right slip"


def test_nothing_follows_from_a_row_that_the_rule_cannot_take():
    assert statuses("0\n5", [sp.Integer(2)], lambda _, row: [1 / row[0]], 2) == "slip slip"
