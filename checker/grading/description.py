"""Describes a grader as plain data, from which another machine can build the same one."""

import ast
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec import Struct

from lemmata.checker.assignment.assignment_file import own_exercises
from lemmata.checker.assignment.model import Assignment, Entry, Settings
from lemmata.checker.grading.code.case_store import FixedCases
from lemmata.checker.grading.grader import Grader
from lemmata.checker.sandbox.folder import fill
from lemmata.exercises.bank import bank_files
from lemmata.exercises.kit.arguments import Case


class GraderDescription(Struct, frozen=True):
    settings: Settings  # only those that bear on an automatic mark
    sources: dict[str, str]  # for each exercise that is not the bank's, its key in `files`
    files: dict[str, bytes]
    cases: dict[str, list[Case]]

    @classmethod
    def of(cls, grader: Grader) -> "GraderDescription":
        entries, written = grader.assignment.entries, grader.assignment.settings
        own = [entry for entry in entries if entry.file != bank_files().get(entry.id)]
        folders = {file: str(n) for n, file in enumerate(dict.fromkeys(e.file for e in own))}
        settings = Settings(
            written.title,
            [entry.id for entry in entries],
            allow_imports=written.allow_imports,
            points={entry.id: entry.points for entry in entries},
            variants=written.variants,
        )
        return cls(
            settings,
            {entry.id: f"{folders[entry.file]}/{entry.file.name}" for entry in own},
            {
                f"{folder}/{name}": (file.parent / name).read_bytes()
                for file, folder in folders.items()
                for name in [file.name, *_named_beside(file)]
            },
            {e.id: grader.code[e.id].suite.cases for e in entries if e.id in grader.code},
        )

    def grader(self, folder: Path) -> Grader:
        """Builds the grader. Its files are unpacked into `folder`, which must be private."""
        fill(folder, self.files)
        entries = []
        for name, points in self.settings.points.items():
            if name in self.sources:
                file = folder / self.sources[name]
                exercise = next(each for each in own_exercises(file) if each.id == name)
                entries.append(Entry(exercise, file, points))
            else:
                entries.append(Entry(name, bank_files()[name], points))
        return Grader(Assignment(self.settings, entries), FixedCases(self.cases))


def _named_beside(source: Path) -> list[str]:
    """The data and modules that an exercise names, in its own folder or one that it names."""
    texts = {
        node.value
        for node in ast.walk(ast.parse(source.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    texts |= {f"{module}.py" for module in imported_by(source.read_bytes())}
    paths = [path for path in map(PurePosixPath, texts) if not {"/", ".."} & {*path.parts}]
    found, folders = set(), [PurePosixPath()]
    for folder in folders:
        for path in paths:
            with suppress(OSError, ValueError):  # most strings are no file's name
                if (source.parent / folder / path).is_file():
                    found.add(str(folder / path))
                elif path.parts and (source.parent / folder / path).is_dir():
                    folders.append(folder / path)
    return sorted(found)


def imported_by(source: bytes) -> set[str]:
    """
    >>> sorted(imported_by(b"import torch.nn, os\\nfrom sklearn.svm import SVC"))
    ['os', 'sklearn', 'torch']
    """
    names: list[str] = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
    return {name.partition(".")[0] for name in names}
