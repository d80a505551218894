"""`lemmata verify`: prove and test the reference, and write the book."""

import sys
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

if TYPE_CHECKING:
    from lemmata.reference.kit.verification import Verification


def verify(
    topics: Annotated[
        list[str] | None,
        typer.Argument(metavar="TOPIC", help="Topics, or TOPIC/LAW. Default: everything."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Write the book here.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Decides the tested cases.")] = 0,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Test 20 times as many cases.")
    ] = False,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write JUnit XML here.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the outcomes as JSON.")] = False,
) -> None:
    """Prove and test the reference, and write the book.

    Exits 0 if every law holds, 1 if any is broken, and 2 if it could not run.
    """
    if sys.flags.optimize:
        _stop("Laws are assertions, which Python skips under -O. Unset PYTHONOPTIMIZE.")
    from concurrent.futures import BrokenExecutor

    import msgspec

    from lemmata.reference.kit.verification import UnknownName, select
    from lemmata.reports import book
    from lemmata.reports.evidence import as_junit

    names = topics or []
    if out and any(name.partition("/")[2] for name in names):
        _stop("The book shows whole topics. Name topics, not laws, with --out.")
    undrawn: dict[str, str] = {}
    try:
        pairs = select(names)
        if out:
            book.prepare(out, {topic for topic, _ in pairs})
        if junit:
            junit.parent.mkdir(parents=True, exist_ok=True)
        run = _run(pairs, seed, thorough, quiet=json)
        if json:
            typer.echo(msgspec.json.format(msgspec.json.encode(run)))
        else:
            _print_verdict(run)
        if junit:
            junit.write_bytes(as_junit(run))
        if out:
            undrawn = book.write(run, out)
            for topic, reason in undrawn.items():
                typer.secho(f"The {topic} chapter cannot be drawn: {reason}", fg="red", err=True)
            typer.echo(f"The book is at {out / 'index.html'}", err=json)
    except (UnknownName, OSError, BrokenExecutor) as error:
        _stop(str(error))
    raise typer.Exit(1 if run.broken or undrawn else 0)


def _stop(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(2)


def _run(pairs: list[tuple[str, str]], seed: int, thorough: bool, quiet: bool) -> "Verification":
    """Check the laws, with a line for each topic as it ends."""
    from lemmata.reference.kit.verification import Verification, outcomes_of
    from lemmata.reports.evidence import tally

    run = Verification(seed, thorough, [])
    width = max(len(topic) for topic, _ in pairs)
    for topic, group in groupby(outcomes_of(pairs, seed, thorough), lambda each: each.topic):
        outcomes = list(group)
        run.outcomes.extend(outcomes)
        if not quiet:
            holds = all(outcome.holds for outcome in outcomes)
            mark = typer.style("ok    ", fg="green") if holds else typer.style("BROKEN", fg="red")
            typer.echo(f"{topic:<{width}}  {mark}  {tally(outcomes)}")
    return run


def _print_verdict(run: "Verification") -> None:
    from lemmata.reports.evidence import breakage_text, tally

    for outcome in run.broken:
        typer.secho(f"\n{outcome.name} is broken", fg="red", bold=True)
        typer.echo(breakage_text(outcome, run))
    verdict = "The reference is broken" if run.broken else "Everything holds"
    typer.echo(f"\n{verdict} at seed {run.seed}: {tally(run.outcomes)}.")
