"""Who may submit, and who sees what."""

from datetime import UTC, datetime, timedelta

import pytest

from lemmata.checker.assignment.deadlines import DAY, Deadline
from lemmata.checker.assignment.model import Settings
from lemmata.checker.course.release import Release
from lemmata.checker.web.services.permissions import permissions_of

DUE = datetime(2027, 3, 1, 17, tzinfo=UTC)
FIRM, SOFT = Deadline(DUE), Deadline(DUE, per_day=10)
EXTENDED = Deadline(DUE, extensions={"other": DUE + 3 * DAY})
GRACEFUL = Deadline(DUE, grace=timedelta(days=2))
AT_ONCE, NEVER = "at once", "never"


@pytest.mark.parametrize(
    ("settings", "deadline", "days", "submitted", "closed", "may_submit", "release"),
    [
        ({}, FIRM, 0, 1, False, True, Release.NOTHING),
        ({}, FIRM, 1, 1, False, False, Release.EVERYTHING),
        ({}, FIRM, 1, 0, False, False, Release.EVERYTHING),
        ({}, SOFT, 1, 0, False, True, Release.NOTHING),
        ({}, SOFT, 9, 1, False, False, Release.MARKS),
        ({}, SOFT, 10, 1, False, False, Release.EVERYTHING),
        ({}, SOFT, 1, 1, True, False, Release.EVERYTHING),
        ({}, Deadline(DUE, per_day=10, cap=30), 999, 1, False, False, Release.MARKS),
        ({"show_answers": AT_ONCE}, SOFT, 1, 1, False, False, Release.ANSWERS),
        ({}, EXTENDED, 1, 1, False, False, Release.NOTHING),
        ({}, EXTENDED, 4, 1, False, False, Release.EVERYTHING),
        ({}, GRACEFUL, 1, 1, False, True, Release.NOTHING),
        ({}, None, 999, 1, False, True, Release.NOTHING),
        ({}, None, 0, 1, True, False, Release.EVERYTHING),
        ({"attempts": 1}, FIRM, -1, 1, False, False, Release.NOTHING),
        ({"show_marks": AT_ONCE}, FIRM, -1, 1, False, True, Release.MARKS),
        ({"show_answers": AT_ONCE}, FIRM, -1, 1, False, True, Release.ANSWERS),
        ({"show_answers": AT_ONCE}, FIRM, -1, 0, False, True, Release.NOTHING),
        ({"show_answers": NEVER}, FIRM, 1, 1, False, False, Release.MARKS),
        ({"show_marks": NEVER}, FIRM, 1, 1, True, False, Release.NOTHING),
    ],
)
def test_permissions(settings, deadline, days, submitted, closed, may_submit, release):
    state = {"submitted": submitted, "closed": closed, "now": DUE + days * DAY}
    found = permissions_of(Settings("", [], **settings), deadline, "ann", **state)
    assert (not found.refusal, found.release) == (may_submit, release)
