"""Writes the autograder's zip: this very Lemmata, the assignment, its cases and two scripts."""

import os
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from lemmata.checker.assignment import assignment_file
from lemmata.checker.assignment.model import Assignment, Policy, Settings
from lemmata.checker.course.roster import Roster, read_roster
from lemmata.checker.errors import CannotRun
from lemmata.checker.gradescope import requirements
from lemmata.checker.gradescope.bundled_assignment import FILE, BundledAssignment
from lemmata.checker.gradescope.memory import megabytes_wanted
from lemmata.checker.grading.code.case_store import CaseStore, ShowableCases
from lemmata.checker.grading.description import GraderDescription
from lemmata.checker.grading.grader import Grader
from lemmata.checker.grading.variants import variant_id
from lemmata.checker.storage import PACKAGE, drafting
from lemmata.exercises.kit.arguments import large_sources, packed
from lemmata.reports.exports.gradescope import not_graded

STAMP = b"A Lemmata autograder"
SCRIPTS = ("setup.sh", "run_autograder")


class Written(NamedTuple):
    points: float  # that the autograder gives at most
    megabytes_wanted: int  # with fewer, right code may be left for a person to grade


def write_zip(
    source: Path, out: Path, libraries: Sequence[str], reveal: bool, megabytes: int, minutes: int
) -> Written:
    """`megabytes` and `minutes` are the limits that were chosen in Gradescope."""
    if out.exists() and not _is_ours(out):
        raise CannotRun(f"{out} exists, and Lemmata did not write it. Move it, or choose another.")
    assignment = assignment_file.load(source)
    roster = read_roster(assignment.roster_path) if assignment.roster_path else None
    policy = _by_email(assignment, roster)
    with tempfile.TemporaryDirectory() as folder:
        graded = CaseStore(Path(folder), assignment.secret_seed())
        grader = Grader(assignment, graded)
        practice = Grader(assignment, ShowableCases(Path(folder, "practice"), graded))
    written = assignment.settings
    description = GraderDescription.of(grader)
    shown = [case for code in practice.code.values() for case in code.suite.cases]
    large = description.large | large_sources(shown)
    bundled = BundledAssignment(
        description=msgspec.structs.replace(description, large=large),
        practice={name: packed(code.suite.cases) for name, code in practice.code.items()},
        policy=policy,
        zone=getattr(policy.deadline and policy.deadline.due.tzinfo, "key", ""),
        owners=_owners(assignment.variant_key, roster),
        settings=Settings("", [], show_marks=written.show_marks, show_answers=written.show_answers),
        reveal=reveal,
        megabytes=megabytes,
        seconds=60 * minutes,
    )
    modules = {name.partition(".")[0] for name in assignment.settings.allow_imports}
    modules |= description.imports() - assignment.files.importable
    files = {
        # A checkout on Windows may have given the scripts line endings that bash refuses.
        **{name: (Path(__file__).parent / name).read_text("utf-8").encode() for name in SCRIPTS},
        "requirements.txt": requirements.pinned(libraries, modules).encode(),
        "python-version": "{}.{}\n".format(*sys.version_info).encode(),
        "not-graded.json": not_graded(),
        FILE: msgspec.msgpack.encode(bundled),
        **dict(_own_source()),
    }
    with drafting(out) as draft:
        draft.touch(0o600)
        with zipfile.ZipFile(draft, "w") as archive:
            archive.comment = STAMP
            for name, content in files.items():
                member = zipfile.ZipInfo(name)
                member.create_system = 3  # Unix, or the permissions would be ignored
                member.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    points = sum(entry.points for entry in assignment.entries)
    return Written(points, megabytes_wanted(assignment.limits, {*modules, *libraries}))


def _is_ours(file: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return archive.comment == STAMP
    return False


def _own_source() -> Iterator[tuple[str, bytes]]:
    """In a checkout, the package's folders are links."""
    for parent, children, names in os.walk(PACKAGE, followlinks=True):
        unwanted = {"__pycache__", "examples"} if parent == str(PACKAGE) else {"__pycache__"}
        children[:] = sorted(set(children) - unwanted)
        for file in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            yield f"lemmata/{file.relative_to(PACKAGE).as_posix()}", file.read_bytes()


def _by_email(assignment: Assignment, roster: Roster | None) -> Policy:
    if not (deadline := assignment.policy.deadline):
        return assignment.policy
    extensions = {}
    for name, due in deadline.extensions.items():
        found = (roster.find(name) or roster.named(name)) if roster else []
        email = found[0].email if len(found) == 1 and found[0].email else name
        if "@" not in email:
            raise CannotRun(
                f"Gradescope knows students by email address, so the extension for {name} would "
                "be missed. Put their address in its place, in quotes, or give it in the roster."
            )
        extensions[email.casefold()] = due
    return replace(assignment.policy, deadline=replace(deadline, extensions=extensions))


def _owners(key: str | None, roster: Roster | None) -> dict[str, str]:
    if key is None or not roster:
        return {}
    return {variant_id(key, p.id): p.email.casefold() for p in roster.people if p.email}
