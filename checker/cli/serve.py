"""The command `lemmata serve`, which serves practice or a course in the browser."""

import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lemmata.checker.cli.common import ANY_PATH, FILE, assignment_option, reporting_failure
from lemmata.checker.errors import CannotRun

if TYPE_CHECKING:
    from lemmata.checker.web.config import ServerConfig

MOST_CORES = 8
_URL = re.compile(r"(https?://[\w.:\[\]-]+)((?:/[\w.~-]+)*)/?", re.ASCII | re.IGNORECASE)


@click.command()
@assignment_option()
@click.option(
    "--roster", type=ANY_PATH, metavar="FILE", help="The class. Default: the assignment's."
)
@click.option("--database", type=FILE, help="Default: beside the assignment.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    metavar="N",
    help="0 takes any free one.",
)
@click.option("--url", default="", help="Where students reach it, as behind a proxy.")
@click.option(
    "--workers",
    type=click.IntRange(1),
    metavar="N",
    help="How many to grade at once. Default: cores + 2.",
)
@click.option(
    "--new-link", default="", metavar="ID", help="Replace a link, or the `instructor`'s, and stop."
)
@click.option(
    "--sandbox/--no-sandbox",
    default=True,
    help="Confine the code. Turn it off only for a class that you trust.",
)
def serve(
    assignment: Path | None,
    roster: Path | None,
    database: Path | None,
    host: str,
    port: int,
    url: str,
    workers: int | None,
    new_link: str,
    sandbox: bool,
) -> None:
    """Serve the bank for practice or, given an assignment and a roster, a course."""
    with reporting_failure():
        try:
            from lemmata.checker.web import server
        except ModuleNotFoundError as error:
            advice = "this in Lemmata's source: pip install '.[web]'"
            raise CannotRun(f"`serve` needs {error.name}. Run {advice}") from None
        from lemmata.checker.web.jobs.scheduler import SPARE
        from lemmata.reference.workers import cores

        config = _config(assignment, roster, database, sandbox)
        if new_link:
            _replace_link(config, new_link)
            return
        url = _checked_url(config, host, url)
        workers = workers or (min(cores(), MOST_CORES) + SPARE if config.roster else 1)
        server.serve(config, host, port, url, workers, lambda at: _announce(config, at))


def _config(
    file: Path | None, roster: Path | None, database: Path | None, sandbox: bool
) -> "ServerConfig":
    from platformdirs import user_data_path

    from lemmata.checker.assignment import assignment_file
    from lemmata.checker.grading.digests import digest
    from lemmata.checker.web.config import ServerConfig

    assignment = assignment_file.load(file) if file else None
    path = assignment.path if assignment else None
    roster = roster or (assignment.roster_path if assignment else None)
    if not roster:
        name = f"practice-{digest(str(path))[:8]}" if path else "practice"
        database = database or user_data_path("lemmata") / f"{name}.sqlite"
        return ServerConfig(
            file, None, database.absolute(), "where possible" if sandbox else "none"
        )
    if not assignment or not path:
        raise CannotRun("A course needs an assignment file of your own: give --assignment FILE.")
    if assignment.secret_seed() != assignment.secret_seed():
        raise CannotRun(f"The secret seed must be kept beside {path}, which cannot be written to.")
    database = database or path.with_suffix(".sqlite")
    return ServerConfig(
        path, roster.absolute(), database.absolute(), "required" if sandbox else "none"
    )


def _checked_url(config: "ServerConfig", host: str, url: str) -> str:
    """Checks the --url option, and spells it as a browser does in an Origin header."""
    from lemmata.checker.web.routes.guards import LOOPBACK

    if not config.roster and (url or host not in LOOPBACK):
        raise CannotRun(
            "Practice runs anyone's code with no link, so it is served to this computer only. "
            "To serve a class, give an assignment and a roster."
        )
    if not url and host in LOOPBACK:
        return ""
    if not (parts := _URL.fullmatch(url)):
        raise CannotRun("Say where students reach it, as in --url https://example.edu/week1")
    return re.sub(r"^(https:.*):443$|^(http:.*):80$", r"\1\2", parts[1].lower()) + parts[2]


def _replace_link(config: "ServerConfig", who: str) -> None:
    from lemmata.checker.course.roster import read_roster
    from lemmata.checker.web.services.links import INSTRUCTOR, Links
    from lemmata.checker.web.services.store import Store

    if not config.roster or not config.database.exists():
        raise CannotRun("There are no links until a course has been served.")
    roster = read_roster(config.roster)
    found = [INSTRUCTOR] if who == "instructor" else roster.find(who)
    with closing(Store(config.database)) as store:
        if len(found) != 1 or found[0].id not in store.variant_names():
            raise CannotRun(f"{who} is not the id of one student who has been given a link.")
        Links(store, roster.people, config.links).renew(found[0])
    click.echo(f"The old link no longer works. The new one is in {config.links}")


def _announce(config: "ServerConfig", url: str) -> None:
    from urllib.parse import urlsplit

    from lemmata.checker.web.routes.guards import LOOPBACK

    lines = [f"Serving {'the course' if config.roster else 'practice'} at {url}/"]
    if config.roster:
        lines.append(f"The links, yours first, are in {config.links}")
    elif config.assignment_file:
        lines.append("To serve it to a class, give a --roster.")
    if urlsplit(url).hostname not in LOOPBACK and not url.startswith("https:"):
        lines.append("Without HTTPS, anyone on the network can read the links.")
    click.echo("\n".join([*lines, f"Work is kept in {config.database}", "Press Ctrl+C to stop."]))
