"""Says what is served, and where its files are. It is picklable, for the workers."""

from dataclasses import dataclass
from pathlib import Path

from lemmata.checker.assignment import assignment_file
from lemmata.checker.assignment.model import Assignment, Entry, Settings
from lemmata.checker.sandbox.runner import Confinement
from lemmata.exercises.bank import bank_files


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
