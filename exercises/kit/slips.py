"""The error for a slip in an exercise, which names the field at fault and the fix."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lemmata.exercises import course_folder


class AuthorSlip(ValueError):
    """Its message is a whole sentence for the exercise's author."""


@contextmanager
def running(field: str, file: str, advice: str = "") -> Iterator[None]:
    """Turns an error in one of the author's functions into a slip, with its line in `file`."""
    try:
        with course_folder.entered_for(file):
            yield
    except AuthorSlip:
        raise
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        where = f" on line {frames[-1].lineno} of {Path(file).name}" if frames else ""
        what = f"{type(error).__name__}{where}: {str(error)[:300].rstrip('.')}"
        raise AuthorSlip(f"`{field}` raised {what}. {advice}".strip()) from error
