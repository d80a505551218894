"""An open mark has a row and a line, and loses the line once a person has marked it."""

import made_up_results as made_up
import pytest
from helpers import write_files
from small_course import RIGHT, grade, rows, set_up

from lemmata.checker.assignment.model import Policy
from lemmata.checker.course.policy import HumanMark, settle
from lemmata.reports.html.class_page import class_page
from lemmata.reports.record import ExerciseResult, PartResult
from lemmata.reports.terminal.class_results import show_class

ESSAY = "[why]\nreason = See essay.pdf\n"


def needs(results):
    """The section of the class page."""
    section = class_page(results).partition('<h2 id="person">')[2].partition("<h2")[0]
    return made_up.Page(section).text


@pytest.mark.parametrize("item", ["why,reason", "why,", "total,"])
def test_the_marker_is_told_where_to_look_and_the_case_then_leaves(tmp_path, item):
    work = {"work.py": RIGHT, "answers.ini": ESSAY, "essay.pdf": b"%PDF-1.4\0 first"}
    files = {f"class/s1/{name}": content for name, content in work.items()}
    set_up(tmp_path, files | {"class/s2/work.py": RIGHT}, "", ["double.py", "why.py"])
    assert "s1, essay.pdf" in needs(grade(tmp_path).results)
    (row,) = rows(tmp_path / "out" / "marking.csv")
    assert row["guide"].startswith("Look in essay.pdf.")

    write_files(tmp_path, {"out/marking.csv": f"id,exercise,part,mark\ns1,{item},0.5\n"})
    results = grade(tmp_path).results
    assert needs(results).strip() == "Needs a person Nothing: every mark is settled."
    assert "Needs a person" not in made_up.printed(show_class, results)

    write_files(tmp_path, {"class/s1/essay.pdf": b"%PDF-1.4\0 second"})
    assert "s1, essay.pdf" in needs(grade(tmp_path).results)


def test_an_absentee_is_listed_until_a_person_has_given_a_mark():
    nothing = made_up.student("ann", made_up.bare("a", "missing"), absent=True)

    def after(**mark):
        return needs(settle(made_up.run(nothing), Policy(), [HumanMark("ann", "a", **mark)]))

    assert "did not submit" in after(comment="Where is it?")
    assert "yet to confirm this mark. ann" in after(unclear=True)
    assert "ann" not in after(score=1)


def test_work_that_could_not_be_read_is_open_until_every_part_is_marked():
    parts = [PartResult(name, "", "missing", 0, 1) for name in "xy"]
    unread = made_up.student("ann", ExerciseResult("a", "unreadable", 0, 2, parts=parts))
    marks = [HumanMark("ann", "a", name, 1) for name in "xy"]
    statuses = [
        settle(made_up.run(unread), Policy(), marks[:count]).students[0].exercises[0].status
        for count in range(3)
    ]
    assert statuses == ["review", "review", "correct"]
