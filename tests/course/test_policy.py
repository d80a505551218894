"""The assignment's settings, and what they and people's marks do to the automatic ones."""

import copy

import made_up_results as made_up
import pytest

from lemmata.checker.assignment import assignment_file
from lemmata.checker.assignment.model import Policy
from lemmata.checker.course.directory import Directory
from lemmata.checker.course.matching import Identity
from lemmata.checker.course.policy import DAYS_LATE, TOTAL, HumanMark, settle
from lemmata.checker.errors import CannotRun
from lemmata.reports.exports.grades_csv import grades_csv
from lemmata.reports.html.student_page import student_page
from lemmata.reports.record import Automatic

START = 'title = "Week 1"\nexercises = ["sigmoid", "and-gate"]\n'
DUE = 'deadline = "2027-03-27 17:00"\ntimezone = "Europe/London"\n'  # the clocks change that night
LATE = DUE + 'late_penalty = "10%"\n'


@pytest.fixture
def load(tmp_path):
    def load(more, encoding="utf-8"):
        (tmp_path / "a.toml").write_bytes((START + more).encode(encoding))
        return assignment_file.load(tmp_path / "a.toml")

    return load


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        DUE.replace("\n", "\r\n"),
        "deadline = 2027-03-27T18:00:00+01:00  # Zoë's time",
        'deadline = "27 March 2027, 5 pm Europe/London"',
        'deadline = "2027-03-27 17:00 UTC"',
    ],
)
def test_each_form_of_a_deadline_is_the_same_moment(load, text, encoding):
    assert load(text, encoding).policy.deadline.due.timestamp() == 1806166800


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('deadline = "2027-03-27 17:00"', "line 3: This time needs a zone"),
        ('deadline = "01/03/2027 17:00 UTC"', "line 3: .* could mean several days"),
        ('deadline = "27 March 17:00 UTC"', "line 3: .* could mean several days"),
        ('deadline = "2027-03-27 17:00 EST"', "line 3: .* is not a date"),
        (DUE.replace("Europe/London", "london"), "line 4: .* Did you mean 'Europe/London'"),
        (DUE + "late_penalty = 0.1", 'line 5: Write "10%" or "0.1%"'),
        (DUE + "late_penalty = 10%", "line 5.* straight quotes"),
        ('drop = ["sigmoid"', "line 3.* after the last"),
        ("roster = “r.csv”", "line 3.* curly"),
        (r'roster = "lists\roster.csv"', "line 3.* backslash"),
        ("variants = True", "line 3.* lower case"),
        ('variants = "false"', "line 3: Write variants = false"),
        ("[points]\nsigmoid = 1,5", "line 4.* decimal"),
        ("due = 2027-03-27", "line 3: .* Did you mean 'deadline'"),
        (DUE + '[extensions]\nAnn Lee = "2 days"', 'line 6.* "Ann Lee" in quotes'),
        (DUE + '[extensions]\ns01 = "soon"', 'line 6.* "2 days"'),
        ("late_penalty = 10", "line 3: late_penalty needs"),
        ("dedline = 2027-03-27", "line 3: .* Did you mean 'deadline'"),
        ('drop = ["sigmod"]', "line 3: .* Did you mean 'sigmoid'"),
        ('drop = "sigmoid"', r'line 3: .* drop = \["sigmoid"\]'),
        ('drop = ["sigmoid"]\ngive = ["sigmoid"]', "both dropped and given"),
        ('[points]\nsigmoid = 2\nroster = "r.csv"', "line 5: Move roster above"),
        (DUE + '[extensions]\ns01 = "2027-03-01"', "line 6: This extension ends before"),
        (DUE + "[extensions]\nann.lee = 2", "line 6: Put an id that holds a dot in quotes"),
    ],
)
def test_a_mistake_names_its_line_and_the_fix(load, text, message):
    with pytest.raises(CannotRun, match=message):
        load(text)


@pytest.mark.parametrize(
    ("more", "submitted", "score"),
    [
        ("", "2027-03-27T17:00:59", 2),
        ("", "2027-03-27T18:00:00+01:00", 2),
        ("", "2027-03-27T17:01:00", 1.8),
        ("", "2027-03-28T17:00:00", 1.8),
        ("", "2027-03-28T17:01:00", 1.6),
        ("", "2027-06-01T00:00:00", 0),
        ("", "", 2),
        ("late_cap = 25", "2027-06-01T00:00:00", 1.5),
        ("grace_minutes = 15", "2027-03-27T17:15:00", 2),
        ('extensions = { s = "2 days" }', "2027-03-29T17:00:00", 2),
        ('extensions = { s = "1 Week" }', "2027-04-03T17:01:00", 1.8),
        ("extensions = { s = 2027-03-29 }", "2027-03-30T00:00:00", 1.8),
    ],
)
def test_lateness(load, more, submitted, score):
    results = made_up.run(made_up.student("s", made_up.correct("a"), submitted_at=submitted))
    (student,) = settle(results, load(LATE + more).policy).students
    assert student.score == score
    assert student.score == pytest.approx(2 + sum(step.change for step in student.adjustments))


def test_late_by_an_unknown_time_is_open_unless_the_penalty_is_flat(load):
    results = made_up.run(made_up.student("s", made_up.correct("a"), late=True))
    assert grades_csv(settle(results, load(LATE).policy)).splitlines()[1] == "s,,2,,2"
    assert settle(results, load(LATE + "late_cap = 10").policy).students[0].score == 1.8
    excused = settle(results, load(LATE).policy, [HumanMark("s", DAYS_LATE, score=0)])
    assert grades_csv(excused).splitlines()[1] == "s,,2,2,2"


def test_an_extension_must_fit_exactly_one_student(load):
    deadline = load(LATE + 'extensions = { "Ann Lee" = 1 }').policy.deadline
    assert [*Directory([Identity("1", "leeann")]).extensions_by_id(deadline).extensions] == ["1"]
    with pytest.raises(CannotRun, match="fits 1 and 2"):
        Directory([Identity("1", "leeann"), Identity("2", "Lee, Ann")]).extensions_by_id(deadline)
    with pytest.raises(CannotRun, match="fits nobody"):
        Directory([Identity("1", "Bo Fox")]).extensions_by_id(deadline)
    notes = []
    assert not Directory([Identity("ann.lee2")]).extensions_by_id(deadline, notes).extensions
    assert notes == ["The extension for Ann Lee fits nobody. Did you mean 'ann.lee2'?"]


def test_every_step_is_kept_and_shown_and_the_automatic_marks_are_untouched():
    work = made_up.slip("a"), made_up.typed("b"), made_up.bare("c", "review"), made_up.correct("d")
    automatic = made_up.run(made_up.student("s", *work))
    before = copy.deepcopy(automatic)
    marks = [
        HumanMark("s", "a", score=1, out_of=1, comment="<b>Fair</b>"),
        HumanMark("s", "b", "short", 0.25),
    ]
    final = settle(automatic, Policy(None, frozenset("d"), frozenset("c")), marks)
    (student,) = final.students
    assert automatic == before
    assert [(r.status, r.score, r.automatic) for r in student.exercises] == [
        ("correct", 2, Automatic("wrong", 1.5)),
        ("wrong", 0.75, Automatic("review", 0.5)),
        ("correct", 2, Automatic("review", 0)),
    ]
    assert (student.score, student.max_score) == (4.75, 6)
    text = made_up.Page(student_page(final, student)).text
    for shown in ("The automatic mark 1.5", "set this mark. +0.5", "<b>Fair</b>", "not counted: d"):
        assert shown in text


def test_a_lowered_mark_is_not_correct_and_a_set_total_is_final():
    automatic = made_up.run(made_up.student("s", made_up.correct("a"), made_up.bare("b", "review")))
    final = settle(automatic, Policy(), [HumanMark("s", "a", score=1.99)])
    assert final.students[0].exercises[0].status == "wrong"
    assert grades_csv(final).splitlines()[1] == "s,,1.99,,,4"
    final = settle(automatic, Policy(), [HumanMark("s", TOTAL, score=3)])
    assert grades_csv(final).splitlines()[1] == "s,,2,,3,4"
