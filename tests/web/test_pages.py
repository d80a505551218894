"""An exercise's page can be made, checked and shown with no server."""

from contextlib import closing

from lemmata.checker.assignment.model import Assignment, Entry, Settings
from lemmata.checker.grading.code.case_store import PRACTICE_SEED, CaseStore
from lemmata.checker.pages import draft_files, rendering
from lemmata.checker.pages.checking import PageChecker
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.exercises.bank import bank_files


def test_a_page_shows_the_feedback_on_its_draft(tmp_path):
    assignment = Assignment(Settings("", []), [Entry("sigmoid", bank_files()["sigmoid"])])
    checker = PageChecker(assignment, CaseStore(tmp_path, PRACTICE_SEED))
    fields = {draft_files.CODE: "def sigmoid(z):\n    return softmax(z)"}
    draft = draft_files.submission_of("", draft_files.files_of({"sigmoid": fields}, ""))
    with closing(Sandbox("where possible")) as sandbox:
        result = checker.check("sigmoid", draft, sandbox)
    html = rendering.render(
        "pages/exercise.html",
        page=checker.page("sigmoid", ""),
        info=checker.info("sigmoid"),
        result=result,
        fields=fields,
        homes={"softmax": "softmax"},
        **dict.fromkeys(["base", "problem", "following", "upload_bytes", "checks", "revealed"], ""),
    )
    assert "NameError" in html and "from softmax import softmax" in html
