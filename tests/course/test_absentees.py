"""The gradebook cell of someone who handed nothing in."""

import pytest
from small_course import RIGHT, grade, rows, set_up, zipped

EXPORT = """\
Student,ID,Section,Week 1 (77)
Points Possible,,,20
"Lee, Ann",101,ML,
"Kim, Ed",105,ML,{}
"""


def cell(folder, held, more=""):
    files = {"s.zip": zipped({"leeann_101_1_a.py": RIGHT}), "g.csv": EXPORT.format(held)}
    set_up(folder, files, more, ["double.py", "why.py"])
    grade(folder, "s.zip", gradebook=folder / "g.csv")
    return rows(folder / "out" / "gradebook-canvas.csv")[-1]["Week 1 (77)"]


@pytest.mark.parametrize(("held", "wanted"), [("0.00", "10"), ("15", "15"), ("EX", "EX")])
def test_give_raises_an_absentees_cell_and_never_lowers_it(tmp_path, held, wanted):
    assert cell(tmp_path, held, 'give = ["why"]') == wanted


def test_what_give_wrote_is_taken_back_with_it(tmp_path):
    assert cell(tmp_path, "", 'give = ["why"]') == "10"
    assert [cell(tmp_path, held) for held in ("10.00", "10.00", "7")] == ["0", "0", "7"]
