"""Lets a test stand a topic of its own, or a damaged copy of a real one, in the reference."""

import importlib
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

from click.testing import CliRunner

from lemmata import reference
from lemmata.checker.cli.app import app

REFERENCE = Path(reference.__file__).parent


def verify(*arguments):
    return CliRunner().invoke(app, ["verify", *map(str, arguments)], catch_exceptions=False)


@contextmanager
def scratch_topic(folder, topic, files):
    """`files` maps names to source. They replace those of the real topic, if there is one."""
    package = folder / "topics" / topic
    if (REFERENCE / topic).exists():
        shutil.copytree(REFERENCE / topic, package, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        package.mkdir(parents=True)
    for name, source in files.items():
        (package / name).write_text(source, encoding="utf-8")

    def unload():
        vars(reference).pop(topic, None)
        names = [n for n in sys.modules if f"{n}.".startswith(f"lemmata.reference.{topic}.")]
        return {name: sys.modules.pop(name) for name in names}

    real = unload()
    reference.__path__.insert(0, str(package.parent))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        reference.__path__.pop(0)
        unload()
        sys.modules.update(real)
        if real:
            setattr(reference, topic, real[f"lemmata.reference.{topic}"])
