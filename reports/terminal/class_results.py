"""Prints a class's results in a terminal."""

from rich.console import Console
from rich.text import Text

from lemmata.reports.markup.text import counted, one_line
from lemmata.reports.record import Results
from lemmata.reports.summary import withheld
from lemmata.reports.summary.class_summary import summarise
from lemmata.reports.terminal.feedback import as_grid, as_text

MOST_ROWS = 5


def show_class(console: Console, results: Results) -> None:
    """Prints how the class did, its commonest mistakes, and what needs a person."""
    summary = summarise(results)
    line = f": {counted(len(results.students), 'student')}"
    if summary.shares:
        line += f", mean {summary.mean:.0%}, median {summary.median:.0%}"
    console.print(Text.assemble((one_line(results.title), "bold"), line))

    hardest = [
        (Text(f"{each.mean:6.0%}"), as_text(each.info.title))
        for each in summary.difficulties[:MOST_ROWS]
        if each.mean is not None and each.mean < 1
    ]
    commonest = [
        (Text(f"{len(group.students):6}"), as_text(f"{group.mistake.title} ({group.info.id})"))
        for group in summary.mistakes[:MOST_ROWS]
        if group.mistake
    ]
    for title, rows in (("Lowest mean marks", hardest), ("Commonest mistakes", commonest)):
        if rows:
            console.print(Text(f"\n{title}", "bold"))
            console.print(as_grid(*rows))

    counts = [
        (summary.open_marks, "mark", "still open"),
        (len(summary.unmarked_absent), "student", "did not submit"),
        (len(summary.unread), "file", "not graded"),
    ]
    needs = [f"{counted(count, noun)} {state}" for count, noun, state in counts if count]
    notes = [one_line(note, 500) for note in results.notes[:MOST_ROWS]]
    if (more := len(results.notes) - MOST_ROWS) > 0:
        notes.append(f"{counted(more, 'more note')} on the class page")
    kept_back = [withheld.for_instructor(results.withheld)] if results.withheld else []
    sections = {"Needs a person": needs, "Notes on this run": notes, "Withheld": kept_back}
    for title, lines in sections.items():
        if lines:
            console.print(Text(f"\n{title}", "bold yellow"))
            console.print(as_grid(*((Text("     •"), as_text(line)) for line in lines)))
