"""Derivations and tables from the bank, as honest and as lazy students write them."""

from pathlib import Path

import pytest
from helpers import typed_result

STATUSES = {"=": ["correct"], "!": ["wrong"], "?": ["review"], "-": ["wrong", "review"]}
STATUSES["~"] = ["unreadable"]


def listed():
    for line in Path(__file__).with_name("working.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            exercise, part = line.split()[1:]
        elif line[:1] in STATUSES:
            yield exercise, part, line[2:], STATUSES[line[0]]


def marked(exercise, part, working):
    result = typed_result(exercise, **{part: working.replace("⏎", "\n    ")})
    return next(each for each in result.parts if each.name == part)


@pytest.mark.parametrize(("exercise", "part", "working", "statuses"), list(listed()))
def test_working(exercise, part, working, statuses):
    result = marked(exercise, part, working)
    assert result.status in statuses, result.message


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("-4, -4⏎-1, 0", "Row 2 is missing."),
        ("-4, -4⏎0, 2", "The table stops after 2 of 3 rows."),
        ("0, 0⏎0, 0⏎0, 0", "Row 1: check x and y."),
    ],
)
def test_a_tables_fault_is_described_truly(table, message):
    assert marked("descent-by-hand", "path", table).message == message


def test_a_rounded_entry_is_told_from_a_slip():
    result = marked("evidence-in-turn", "table", "1/2, 0.33⏎3/4, 3/7⏎3/8, 3/11⏎9/16, 9/25")
    assert result.message.startswith("Row 1: give probability exactly")
