import subprocess
import sys

import pytest
from made_up_results import CODE, Page, bare, correct, info, run, slip, student, typed
from msgspec.structs import replace

from lemmata.reports.html.student_page import exercise_feedback, student_page
from lemmata.reports.record import Excerpt


def html_of(*exercises):
    one = student("s01", *exercises, name="Zoë")
    return student_page(replace(run(one), students=[]), one)


def test_the_page_leads_with_the_total_and_the_first_attempt_to_fix():
    text = Page(html_of(correct("a"), bare("b", "missing"), slip("c"), slip("d"))).text
    assert "Zoë Total: 5 / 8 Start with The c exercise. Fires when the sum is zero." in text


@pytest.mark.parametrize(
    "shown",
    [
        "Partly right",
        "Look at your >=",
        "fails on 14 of 120 inputs",
        "neuron(np.array([-1, 1, 1]), np.array([0, 1]))",
        "Yours gave 1 Expected 0 Why The sum is",
        "work.ipynb, cell 3",
        "return 1 if total >= 0 else 0 Line 16: returned 1",
        "0 / 0.5",
        "your boundary",
    ],
)
def test_feedback_holds_what_a_student_needs(shown):
    feedback = exercise_feedback(info("a", "The a exercise"), slip("a"))
    assert shown in Page(feedback).text
    assert feedback in html_of(slip("a"))


def test_the_foot_says_what_was_graded_and_with_what():
    text = Page(html_of(correct("a"))).text
    assert "Everything is correct" in text
    assert f"work.py SHA-256 {'9f86d081' * 8}" in text
    assert "2 January 2027, 09:05 UTC with lemmata 0.1.0, numpy 2.4.6." in text


def test_a_student_with_a_variant_sees_their_own_statement():
    text = Page(html_of(replace(slip("a"), statement="Your numbers are 3 and 4."))).text
    assert "Your numbers are 3 and 4." in text and "which returns" not in text


def test_an_open_mark_is_not_shown_as_zero():
    text = Page(html_of(correct("a"), bare("b", "review"))).text
    assert "Still open ? / 2" in text and "at least 2 / 4" in text
    assert "0 / 2" not in text and "Everything is correct" not in text


def test_a_total_set_by_a_marker_does_not_make_an_open_exercise_correct():
    one = student("s01", correct("a"), bare("b", "review"), total_is_set=True)
    text = Page(student_page(run(one), one)).text
    assert "Total: 2 / 4" in text and "Everything is correct" not in text


def test_the_pointer_is_on_the_character_at_fault():
    assert '(1-s)<span class="spoken"> (here) </span><mark class="pointer">)<' in html_of(
        typed("a")
    )


def test_the_marked_line_of_a_long_file_is_shown():
    code = "".join(f"x{line} = 0\r\n" for line in range(1, 5001))
    result = replace(slip("a"), code=[Excerpt("work.py", 1, code, 4000, "here")])
    text = Page(html_of(result)).text
    assert "x4000 = 0 Line 4000: here" in text and "4,880 lines not shown" in text


def test_the_marked_line_survives_long_lines_before_it():
    code = ("# " + "\0" * 500 + "\n") * 59 + CODE
    result = replace(slip("a"), code=[Excerpt("work.py", 1, code, 65, "here")])
    assert "else 0 Line 65: here" in Page(html_of(result)).text


def test_the_page_loads_nothing():
    page = Page(html_of(slip("a"), typed("b")))
    policy = next(meta["content"] for meta in page.all("meta") if "http-equiv" in meta)
    assert policy.startswith("default-src 'none'") and not page.all("script")
    targets = [a[name] for _, a in page.elements for name in ("href", "src") if name in a]
    ids = {f"#{a['id']}" for _, a in page.elements if "id" in a}
    assert set(targets) == ids | {"data:,"}


def test_importing_the_pages_loads_no_heavy_library():
    code = (
        "from lemmata.reports.html import student_page, class_page; import sys; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "sympy", "matplotlib", "rich", "latex2mathml", "pygments"} & set(loaded)
