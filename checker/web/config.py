"""Says what is served, and where its files are. It is picklable, for the workers."""

import re
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from lemmata.checker.assignment import assignment_file
from lemmata.checker.assignment.model import Assignment, Entry, Settings
from lemmata.checker.errors import CannotRun
from lemmata.checker.grading.digests import digest
from lemmata.checker.sandbox.runner import Confinement
from lemmata.exercises.bank import bank_files

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_URL = re.compile(r"(https?://[\w.:\[\]-]+)((?:/[\w.~-]+)*)/?", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class ServerConfig:
    assignment_file: Path | None  # None for the whole bank
    roster: Path | None  # None for practice
    database: Path
    confinement: Confinement

    def assignment(self) -> Assignment:
        """Loads the assignment, or makes one of the whole bank."""
        if self.assignment_file:
            return assignment_file.load(self.assignment_file)
        entries = [Entry(name, file) for name, file in bank_files().items()]
        return Assignment(Settings("Practice", list(bank_files())), entries)

    @property
    def links(self) -> Path:
        return self.database.with_suffix(".links.csv")

    @property
    def cases(self) -> Path:
        return self.database.with_suffix(".cases")

    @property
    def private(self) -> list[Path]:
        """The files that students' code must be unable to read."""
        journal = self.database.with_name(f"{self.database.name}-journal")
        own = [self.database, journal, self.links, self.cases, *filter(None, [self.roster])]
        return [*own, *(self.assignment().private_paths if self.assignment_file else [])]


def config_for(
    file: Path | None, roster: Path | None, database: Path | None, sandbox: bool
) -> ServerConfig:
    """Fills in the defaults of `serve`'s options. It is a course if there is a roster."""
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
    config = ServerConfig(
        path, roster.absolute(), database.absolute(), "required" if sandbox else "none"
    )
    assignment.keep_private(config.private)
    return config


def checked_url(config: ServerConfig, host: str, url: str) -> str:
    """Checks the --url option, and spells it as a browser does in an Origin header."""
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
