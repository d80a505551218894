"""The book: an offline site with a page per topic, showing the evidence of one verification."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from lemmata import __version__
from lemmata.reference.kit.verification import THOROUGH, Verification
from lemmata.reference.workers import on_all_cores
from lemmata.reports.markup.templating import environment_for
from lemmata.reports.summary import evidence

# In every page's footer: only a file that has it may be replaced.
SIGNATURE = "written-by-lemmata-verify"


def prepare(folder: Path, topics: Iterable[str]) -> None:
    """Make the folder, or raise FileExistsError if the book would replace someone's file."""
    for name in ("index", *sorted(topics)):
        path = folder / f"{name}.html"
        if path.is_symlink() or (path.exists() and SIGNATURE.encode() not in path.read_bytes()):
            raise FileExistsError(
                f"{path} is not a page of the book, and the book would replace it. "
                "Move it, or choose another folder."
            )
    folder.mkdir(parents=True, exist_ok=True)


def write(run: Verification, folder: Path) -> dict[str, str]:
    """Write every page. Return the topics whose chapters could not be drawn, with the reasons."""
    from lemmata.reports.book.chapters import typeset_chapter  # loads matplotlib

    topics = list(dict.fromkeys(outcome.topic for outcome in run.outcomes))
    chapters = sorted(on_all_cores(typeset_chapter, topics), key=lambda page: page.number or 1000)
    shared = {
        "run": run,
        "chapters": chapters,
        "tally": partial(evidence.tally, space="\N{NO-BREAK SPACE}"),
        "breakage": evidence.breakage,
        "signature": SIGNATURE,
        "version": __version__,
        "factor": THOROUGH,
        "date": datetime.now(UTC).date(),
    }
    template = environment_for(__package__).get_template
    html = {"index": template("index.html").render(shared)}
    for before, chapter, after in zip([None, *chapters], chapters, [*chapters[1:], None]):
        html[chapter.topic] = template("topic.html").render(
            shared, chapter=chapter, before=before, after=after
        )
    prepare(folder, topics)
    for name, page in html.items():
        (folder / f"{name}.html").write_text(page, encoding="utf-8")
    return {chapter.topic: chapter.fault for chapter in chapters if chapter.fault}
