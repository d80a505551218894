"""Blackboard's attempts and receipts."""

import pytest
from helpers import notebook, write_files
from small_course import zipped

from lemmata.checker.submissions import collect

F, BETTER_F, G = "def f(): return 0\n", "def f(): return 1\n", "def g(): return 2\n"
STUB = "def {}():\n    raise NotImplementedError\n"
ANSWER, OTHER_ANSWER = "[and-gate]\nepochs = 3\n", "[xor]\nlayers = 2\n"
RECEIPT = """\
Name: Ann Lee (ann)
Assignment: Week 1
Date Submitted: Monday, 1 March 2027 09:00:00 o'clock GMT
Current Mark: Needs Marking

Submission Field:
{}

Comments:
{}

Files:
{}
"""
NO_TEXT = "There is no student submission text data for this assignment."
NO_COMMENT = "There are no student comments for this assignment."


def combined(folder, *attempts):
    """Attempt n is made on day n. A file with no name is its receipt."""
    files = {
        f"Week 1_ann_attempt_2027-03-0{day}-09-00-00{f'_{name}' if name else '.txt'}": text
        for day, attempt in enumerate(attempts, 1)
        for name, text in attempt.items()
    }
    (handin,) = collect(write_files(folder, files)).handins
    return handin.combined()


@pytest.mark.parametrize(
    ("first", "second", "counted", "days"),
    [
        ({"a.py": F}, {"plots.pdf": "%PDF"}, ["a.py", "plots.pdf"], [1]),
        ({"a.py": F}, {"answers.ini": ANSWER}, ["a.py", "answers.ini"], [1, 2]),
        ({"a.py": F}, {"a.py": BETTER_F}, ["a.py"], [2]),
        ({"a.py": F}, {"final.ipynb": notebook(BETTER_F, G)}, ["final.ipynb"], [2]),
        ({"a.py": "def f(:\n  return 0"}, {"b.py": F}, ["b.py"], [2]),
        ({"a.py": F}, {"b.py": G}, ["a.py", "b.py"], [1, 2]),
        ({"a.py": F}, {"a (1).py": F}, ["a (1).py"], [1]),
        ({"a.py": F}, {"a.py": F, "answers.ini": ANSWER}, ["a.py", "answers.ini"], [1, 2]),
        ({"a.py": F, "h.py": G}, {"a.py": BETTER_F}, ["a.py", "h.py"], [1, 2]),
        ({"h.py": F}, {"a.py": f"import h\n{F}"}, ["a.py", "h.py"], [1, 2]),
        ({"x.csv": "1", "a.py": F}, {"x.csv": "2"}, ["a.py", "x.csv"], [1]),
        ({"w.zip": zipped({"w/a.py": F})}, {"a.py": BETTER_F}, ["a.py"], [2]),
        ({"w.zip": zipped({"a.py": F})[:30]}, {"w.zip": zipped({"a.py": F})}, ["w.zip/a.py"], [2]),
        (
            {"a.py": F + STUB.format("g")},
            {"a.py": STUB.format("f") + G},
            ["2027-03-01 09:00:00/a.py", "a.py"],
            [1, 2],
        ),
        (
            {"answers.ini": ANSWER},
            {"answers.ini": OTHER_ANSWER},
            ["2027-03-01 09:00:00/answers.ini", "answers.ini"],
            [1, 2],
        ),
    ],
)
def test_what_counts_of_two_attempts(tmp_path, first, second, counted, days):
    submission, times = combined(tmp_path, first, second)
    assert (list(submission.files), submission.damaged) == (counted, [])
    assert times == [f"2027-03-0{day}T09:00:00" for day in days]
    assert submission.submitted_at == times[-1]


def test_what_a_new_version_leaves_out_is_in_doubt_and_not_missing(tmp_path):
    submission, _ = combined(tmp_path, {"a.py": F + G}, {"a.py": BETTER_F})
    assert submission.files == {"a.py": BETTER_F.encode()}
    assert submission.damaged == ["a.py (2027-03-01 09:00:00)"]


@pytest.mark.parametrize(
    ("text", "comment", "typed"),
    [
        (NO_TEXT, NO_COMMENT, None),
        (NO_TEXT, "Sorry for the mess!", None),
        (NO_TEXT, "Forgot: epochs = 3", b"Forgot: epochs = 3"),
        ("Answer:\nno", NO_COMMENT, b"Answer:\nno"),
    ],
)
def test_what_was_typed_into_blackboard_is_handed_in_too(tmp_path, text, comment, typed):
    receipt = RECEIPT.format(text, comment, "\tOriginal filename: a.py\n\tFilename: a.py")
    submission, _ = combined(tmp_path, {"": receipt.replace("\n", "\r\n"), "a.py": F})
    assert (submission.files.get("text.html"), submission.damaged) == (typed, [])


def test_typed_text_is_found_in_another_language(tmp_path):
    receipt = "Name: Ann Lee (ann)\n\nAbgabefeld:\n<p>x = 3</p>\n\nKommentare:\nKeine.\n"
    assert combined(tmp_path, {"": receipt, "a.py": F})[0].files["text.html"] == b"<p>x = 3</p>"


def test_a_file_that_the_receipt_lists_and_the_download_lacks_is_in_doubt(tmp_path):
    receipt = RECEIPT.format(NO_TEXT, NO_COMMENT, "\tOriginal filename: a.py\n\tFilename: a.py")
    assert combined(tmp_path, {"": receipt})[0].damaged
