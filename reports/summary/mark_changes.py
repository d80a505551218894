"""Says whose marks a regrade changed, in words that the class page and the terminal share."""

from lemmata.reports.markup.text import counted, one_line
from lemmata.reports.record import MarkChange, Results, StudentResult
from lemmata.reports.summary.student_summary import display_name, out_of

MOST_LINES = 10


def summary(changes: list[MarkChange]) -> str:
    """One sentence on how many students' marks changed, and how many fell."""
    fell = sum(change.fell for change in changes)
    how_many = f"{fell:,}" if fell else "none"
    return f"Marks moved for {counted(len(changes), 'student')}; {how_many} fell."


def in_words(change: MarkChange, student: StudentResult) -> str:
    """One student's change, such as "from 3 / 5 to 4 / 5 (sigmoid)"."""
    before = "open" if change.before is None else out_of(change.before, change.maximum_before)
    after = "open" if change.after is None else out_of(change.after, student.max_score)
    total = "still open" if before == after == "open" else f"from {before} to {after}"
    return f"{total} ({', '.join(change.exercises)})" if change.exercises else total


def with_students(results: Results) -> list[tuple[StudentResult, MarkChange]]:
    """Each change of marks, paired with the student's present result."""
    students = {student.id: student for student in results.students}
    return [(students[change.id], change) for change in results.moves]


def changes_in_words(results: Results) -> list[str]:
    """The summary, and a line for each of the first few changes."""
    lines = [summary(results.moves)]
    for student, change in with_students(results)[:MOST_LINES]:
        name = display_name(student)
        who = name if name == student.id else f"{name} ({one_line(student.id)})"
        lines.append(f"  {'fell' if change.fell else '':4}  {who}: {in_words(change, student)}")
    if (more := len(results.moves) - MOST_LINES) > 0:
        lines.append(f"        and {more:,} more on the class page")
    return lines
