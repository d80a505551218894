"""`lemmata start` and `lemmata export handout`: something to work in."""

from pathlib import Path
from typing import Annotated

import typer

from lemmata.checker.cli.common import reporting_failure
from lemmata.checker.errors import CannotRun


def start(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", file_okay=False, help="The folder to work in.")
    ],
    assignment: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="An assignment file, a hand-out notebook, or a lab. Default: perceptron-lab.",
        ),
    ] = None,
    student: Annotated[
        str, typer.Option(metavar="ID", help="Your id, where each student has their own numbers.")
    ] = "",
    notebook: Annotated[
        bool, typer.Option("--notebook", help="Write a Jupyter notebook in place of a script.")
    ] = False,
) -> None:
    """Write a worksheet and files to fill in. Work that is there already is kept."""
    from lemmata.checker.student import starting
    from lemmata.checker.student.handout import WORKSHEET
    from lemmata.reports.text import counted, one_line, visible

    with reporting_failure():
        paper, written, kept, warning = starting.start(folder, assignment, student, notebook)
    title, entries = paper.assignment.settings.title, paper.assignment.entries
    lines = [f"{one_line(title)}: {counted(len(entries), 'exercise')}"]
    lines[0] += f", variant {paper.variant}" if paper.variant else ""
    lines += [f"  wrote {folder / name}" for name in written]
    lines += [f"  kept  {folder / name}, which was there already" for name in kept]
    where = "" if folder == Path() else f" in {folder}"
    advice = f"Read {WORKSHEET} in a browser. For feedback, run `lemmata check`{where}."
    if notebook:
        advice = f"Open {folder / starting.NOTEBOOK} in Jupyter, and run its cells from the top."
    lines += ["", warning or advice]
    if not (assignment or kept):
        lines.append("`lemmata list` shows the other labs.")
    typer.echo(visible("\n".join(lines)))


def handout(
    assignment: Annotated[Path, typer.Option(metavar="FILE", help="The assignment file.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", dir_okay=False, help="The notebook to write.")
    ],
    install: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="Where pip finds Lemmata for students who lack it: a wheel's URL, or git+https://…",
        ),
    ] = "",
) -> None:
    """Write one notebook for the whole class. It holds no solution, seed or private file."""
    from lemmata.checker.storage import write_atomically
    from lemmata.checker.student.notebook_file import notebook
    from lemmata.checker.student.paper import Paper
    from lemmata.checker.student.publishing import handout_from
    from lemmata.checker.student.stand_ins import as_assignment
    from lemmata.reports.text import visible

    with reporting_failure():
        if out.suffix != ".ipynb":
            raise CannotRun("--out names a notebook, such as week1.ipynb.")
        public = handout_from(assignment)
        paper = Paper(as_assignment(public))
        text = notebook(paper, public, install).encode()
        if out.exists() and out.read_bytes() != text:
            raise CannotRun(
                f"{out} exists, and may hold someone's work. Delete or rename it first."
            )
        write_atomically(out, text)
    lines = [
        f"Wrote {out}. Students open it in Jupyter or Colab, or get a script and a worksheet with",
        f"  lemmata start DIR --assignment {out.name}{' --student ID' * paper.needs_variant}",
    ]
    if not install:
        lines.append("It needs Lemmata installed already. For Colab, give --install ADDRESS.")
    typer.echo(visible("\n".join(lines)))
