import base64
import hashlib
import re

import pytest
from made_up_results import Page, bare, correct, large_class, run, slip, student

from lemmata.reports.exports.grades_csv import grades_csv
from lemmata.reports.html.class_page import class_page
from lemmata.reports.record import FileRecord
from lemmata.reports.summary.class_summary import summarise
from lemmata.reports.summary.page_names import page_name

CLASS = run(
    student("ann", correct("a"), correct("b"), name="Ng, Ann"),
    student("bob", slip("a", ["no-bias"]), slip("b", [], "same")),
    student("cy", slip("a"), slip("b", [], "same")),
    student("di", slip("a"), slip("b", [], "other")),
    student("ed", slip("a", [], "same"), bare("b", "review", "Undecided.")),
    student(
        "flo", bare("a", "timeout"), bare("b", "missing"), files=[FileRecord("x.pdf", "", "?")]
    ),
    notes=["notes.txt is no submission."],
)


def members(groups):
    return [(group.info.id, [each.id for each in group.students]) for group in groups]


def test_mistakes_are_ranked_and_the_unrecognised_grouped_within_an_exercise():
    summary = summarise(CLASS)
    assert members(summary.mistakes) == [("a", ["cy", "di"]), ("a", ["bob"])]
    assert members(summary.alike) == [("b", ["bob", "cy"])]
    assert members(summary.unlike) == [("a", ["ed", "flo"]), ("b", ["di"])]
    assert members(summary.reviews) == [("b", ["ed"])]


def test_open_marks_pull_no_average_down():
    summary = summarise(CLASS)
    assert [(d.info.id, d.mean) for d in summary.difficulties] == [("b", 6.5 / 10), ("a", 8 / 12)]
    assert summary.bands == [1, 0, 0, 0, 0, 0, 0, 3, 0, 1]
    assert (summary.mean, summary.median) == (0.65, 0.75)


@pytest.mark.parametrize(
    "shown",
    [
        "Hardest exercise: The b exercise, where the class earned 65%",
        "Fires when the sum is zero, made by 2 students",
        "1 open mark, 1 ungraded file, 1 note",
        "Undecided. ed",
        "flo, x.pdf",
        "notes.txt is no submission.",
        "ed open 1.5 open flo 0 0 timeout none",
    ],
)
def test_the_page_says(shown):
    assert shown in Page(class_page(CLASS)).text


def test_every_student_has_a_row_that_links_to_their_page():
    results = large_class(150, 12)
    page = Page(class_page(results))
    assert {page_name(s.id) for s in results.students} <= {a["href"] for a in page.all("a")}
    assert len(page.all("td")) == 150 * (12 + 1) + 12 * 7


def test_the_policy_admits_exactly_the_script_on_the_page():
    html = class_page(CLASS)
    (script,) = re.findall("<script>(.*?)</script>", html, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = next(meta["content"] for meta in Page(html).all("meta") if "http-equiv" in meta)
    assert policy.endswith(f"script-src 'sha256-{digest}'")


def test_a_class_with_nothing_settled_still_has_a_page():
    assert "There are no submissions" in class_page(run())
    assert "No total is final yet" in class_page(run(student("a", bare("a", "review"))))


def test_the_spreadsheet_leaves_open_marks_blank():
    lines = grades_csv(CLASS).splitlines()
    assert lines[:2] == ["id,name,a,b,total,maximum", 'ann,"Ng, Ann",2,2,4,4']
    assert lines[-2:] == ["ed,,1.5,,,4", "flo,,0,0,0,4"]


def test_page_names_are_safe_and_distinct_even_ignoring_case():
    ids = ["ann", "Ann", "ANN", "ann ", "ann.", "a/b", "a\\b", "a-b", "..", "", "con", "nul.txt"]
    ids += ["é", "e\u0301", "李", "王", "\ud800", "x" * 999, "x" * 1000, "a#b?c%20", "index", "-rf"]
    ids.append(page_name("Ann").removeprefix("students/").removesuffix(".html").lower())
    names = [page_name(each).lower() for each in ids]
    assert len(set(names)) == len(ids)
    for name in names:
        assert re.fullmatch(r"students/(?!(con|nul|index)\.)\w[\w.~-]{0,80}\.html", name, re.ASCII)
