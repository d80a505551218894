"""Who may submit, and who sees what."""

from datetime import UTC, datetime, timedelta

import pytest

from lemmata.checker.assignment import Settings
from lemmata.checker.course.deadlines import DAY, Deadline
from lemmata.checker.web.rules import Sight, standing
from lemmata.checker.web.student_pages import _as_far_as
from lemmata.reports.record import Counterexample, ExerciseResult, PartResult

DUE = datetime(2027, 3, 1, 17, tzinfo=UTC)
FIRM, SOFT = Deadline(DUE), Deadline(DUE, per_day=10)
EXTENDED = Deadline(DUE, extensions={"other": DUE + 3 * DAY})
GRACEFUL = Deadline(DUE, grace=timedelta(days=2))
AT_ONCE, NEVER = "at once", "never"


@pytest.mark.parametrize(
    ("settings", "deadline", "days", "submitted", "closed", "may_submit", "sight"),
    [
        ({}, FIRM, 0, 1, False, True, Sight.NOTHING),
        ({}, FIRM, 1, 1, False, False, Sight.EVERYTHING),
        ({}, FIRM, 1, 0, False, False, Sight.EVERYTHING),
        ({}, SOFT, 1, 0, False, True, Sight.NOTHING),
        ({}, SOFT, 9, 1, False, False, Sight.MARKS),
        ({}, SOFT, 10, 1, False, False, Sight.EVERYTHING),
        ({}, SOFT, 1, 1, True, False, Sight.EVERYTHING),
        ({}, Deadline(DUE, per_day=10, cap=30), 999, 1, False, False, Sight.MARKS),
        ({"show_answers": AT_ONCE}, SOFT, 1, 1, False, False, Sight.ANSWERS),
        ({}, EXTENDED, 1, 1, False, False, Sight.NOTHING),
        ({}, EXTENDED, 4, 1, False, False, Sight.EVERYTHING),
        ({}, GRACEFUL, 1, 1, False, True, Sight.NOTHING),
        ({}, None, 999, 1, False, True, Sight.NOTHING),
        ({}, None, 0, 1, True, False, Sight.EVERYTHING),
        ({"attempts": 1}, FIRM, -1, 1, False, False, Sight.NOTHING),
        ({"show_marks": AT_ONCE}, FIRM, -1, 1, False, True, Sight.MARKS),
        ({"show_answers": AT_ONCE}, FIRM, -1, 1, False, True, Sight.ANSWERS),
        ({"show_answers": AT_ONCE}, FIRM, -1, 0, False, True, Sight.NOTHING),
        ({"show_answers": NEVER}, FIRM, 1, 1, False, False, Sight.MARKS),
        ({"show_marks": NEVER}, FIRM, 1, 1, True, False, Sight.NOTHING),
    ],
)
def test_standing(settings, deadline, days, submitted, closed, may_submit, sight):
    state = {"submitted": submitted, "closed": closed, "now": DUE + days * DAY}
    found = standing(Settings("", [], **settings), deadline, "ann", **state)
    assert (not found.refusal, found.sight) == (may_submit, sight)


def test_marks_alone_say_nothing_of_why():
    part = PartResult("x", "", "wrong", 0, 1, message="secret", expected="secret")
    typed = ExerciseResult("a", "wrong", 0, 1, ["secret"], "secret", parts=[part])
    code = ExerciseResult("b", "wrong", 0.5, 1, counterexample=Counterexample("secret", "", ""))
    assert "secret" not in repr([_as_far_as(Sight.MARKS, typed), _as_far_as(Sight.ANSWERS, code)])
    assert _as_far_as(Sight.ANSWERS, typed) == typed
    assert _as_far_as(Sight.MARKS, code).score == 0.5
