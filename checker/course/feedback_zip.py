"""Every student's page in one zip, under the names that their platform gave their work."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from lemmata.checker.grading import output
from lemmata.checker.grading.digests import digest
from lemmata.checker.submissions import Handin
from lemmata.reports.names import page_name

NAME = "feedback.zip"


def _member(handin: Handin) -> str:
    prefix = handin.prefix.replace("/", "_")
    joint = "/" if handin.in_folder else "" if prefix.endswith("_") else "_"
    return f"{prefix}{joint}feedback.html"


def write(out: Path, handins: Sequence[Handin], page_keys: Mapping[str, str]) -> None:
    members = [(_member(handin), handin.id) for handin in handins if handin.id in page_keys]
    key = digest([(name, page_keys[student]) for name, student in members]).encode()
    with suppress(OSError, BadZipFile), ZipFile(out / NAME) as present:
        if present.comment == key:
            return
    # The quickest level: this is redone whenever one page changes.
    with (
        output.writing(out, NAME) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.comment = key
        for name, student in members:
            archive.writestr(name, (out / page_name(student)).read_bytes())
