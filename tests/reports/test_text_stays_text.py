"""Whatever a student writes is shown, and never obeyed."""

import csv
import io
import re

import pytest
from made_up_results import Page, printed, run, student

from lemmata.reports.exports.grades_csv import grades_csv
from lemmata.reports.html.class_page import class_page
from lemmata.reports.html.student_page import student_page
from lemmata.reports.markup.text import visible
from lemmata.reports.record import Counterexample, Excerpt, ExerciseResult, FileRecord, PartResult
from lemmata.reports.terminal.class_results import show_class
from lemmata.reports.terminal.feedback import show_feedback

MARKUP = """</pre></title>"'><blink onclick=x>{{ 7*7 }} [/nope][red]:smile: **b** $x$ &lt;"""
CONTROLS = "a\x1b[2J\x1b]8;;x\x07\x9b1m\x00\x08\r\x0c\x85\u202e\u2066\u200f\u2028\ud800z"
UNSEEN = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\u2066\u200f\u2028\ud800]")


def everywhere(text):
    """Two students with this text in every field that they can influence."""
    wrong = ExerciseResult(
        "a",
        "wrong",
        0,
        2,
        message=text,
        counterexample=Counterexample(text, text, text, printed=text),
        code=[Excerpt(text, 1, text, 1, text)],
        parts=[PartResult("p", "", "wrong", 0, 1, text, "", text, at) for at in (None, 3)],
        behaviour=text,
    )
    rest = ExerciseResult("b", "review", 0, 2, message=text, code=[Excerpt(text, 1, text)])
    more = {"name": text, "files": [FileRecord(text, "", text)], "notes": [text]}
    return run(*(student(text + n, wrong, rest, **more) for n in "12"), notes=[text])


def pages(results):
    return student_page(results, results.students[0]), class_page(results)


def terminals(results):
    return printed(show_feedback, results, results.students[0]), printed(show_class, results)


def test_markup_adds_no_element_to_a_page():
    def structure(html):  # spans are the highlighter's
        return [(tag, sorted(names)) for tag, names in Page(html).elements if tag != "span"]

    for page, ordinary in zip(pages(everywhere(MARKUP)), pages(everywhere("ordinary"))):
        assert structure(page) == structure(ordinary)
        assert MARKUP in Page(page).text


def test_markup_is_printed_as_typed():
    for text in terminals(everywhere("[/nope][red]:smile:")):
        assert "[/nope][red]:smile:" in text and "😄" not in text


def test_controls_are_spelt_out_everywhere():
    results = everywhere(CONTROLS)
    for output in (*pages(results), *terminals(results), grades_csv(results)):
        assert not UNSEEN.search(output)
        assert r"a\x1b[2J" in output


@pytest.mark.parametrize("piece", ["x", "\n", "\x1b"])
def test_very_long_text_is_cut(piece):
    results = everywhere("a" + piece * 1_000_000 + "z")
    assert all(len(page) < 1_000_000 for page in pages(results))
    assert all(text.count("\n") < 500 for text in terminals(results))
    assert len(grades_csv(results)) < 20_000


def test_real_names_are_left_alone():
    for name in ("Zoë O’Neil", "علی\u200cرضا", "李\u3000明", "Jean-Luc"):
        assert visible(name) == name
        assert name in grades_csv(run(student("s", name=name)))


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "name",
    ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "\r=1", "a\n=1", "a;=1", 'a;"=1', "a,=1", "＝1"],
)
def test_no_cell_is_a_formula_however_the_file_is_split(name, delimiter):
    sheet = grades_csv(run(student(name, name=name)))
    rows = list(csv.reader(io.StringIO(sheet), delimiter=delimiter))
    assert len(rows) == 2
    assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in rows[1])
