"""Finds the topics and their laws: a topic is any package beside the kit that has a `laws.py`."""

from importlib import import_module
from pathlib import Path

from lemmata import reference
from lemmata.reference.kit.chapter import Chapter
from lemmata.reference.kit.laws import Law


def topic_names() -> list[str]:
    files = (path for folder in reference.__path__ for path in Path(folder).glob("*/laws.py"))
    return sorted({path.parent.name for path in files} - {"kit"})


def laws_of(topic: str) -> list[Law]:
    """The topic's laws and traps, in the order of its file."""
    module = import_module(f"lemmata.reference.{topic}.laws")
    return [value for value in vars(module).values() if isinstance(value, Law)]


def chapter_of(topic: str) -> Chapter:
    chapter: Chapter = import_module(f"lemmata.reference.{topic}.chapter").chapter()
    return chapter
