"""Whose marks a regrade moved, in the words that the class page and the terminal share."""

from lemmata.reports.markup.text import counted, one_line
from lemmata.reports.record import Move, Results, StudentResult
from lemmata.reports.summary.student_summary import display_name, out_of

MOST_LINES = 10


def summary(moves: list[Move]) -> str:
    fell = sum(move.fell for move in moves)
    return (
        f"Marks moved for {counted(len(moves), 'student')}; {f'{fell:,}' if fell else 'none'} fell."
    )


def change(move: Move, student: StudentResult) -> str:
    before = "open" if move.before is None else out_of(move.before, move.maximum_before)
    after = "open" if move.after is None else out_of(move.after, student.max_score)
    total = "still open" if before == after == "open" else f"from {before} to {after}"
    return total + f" ({', '.join(move.exercises)})" * bool(move.exercises)


def moved(results: Results) -> list[tuple[StudentResult, Move]]:
    students = {student.id: student for student in results.students}
    return [(students[move.id], move) for move in results.moves]


def moves_in_words(results: Results) -> list[str]:
    lines = [summary(results.moves)]
    for student, move in moved(results)[:MOST_LINES]:
        name = display_name(student)
        who = name if name == student.id else f"{name} ({one_line(student.id)})"
        lines.append(f"  {'fell' if move.fell else '':4}  {who}: {change(move, student)}")
    if (more := len(results.moves) - MOST_LINES) > 0:
        lines.append(f"        and {more:,} more on the class page")
    return lines
