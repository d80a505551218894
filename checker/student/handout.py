"""The hand-out: the part of an assignment that students may hold.

It is plain data, so reading it runs nothing.
"""

import base64
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from lemmata.checker.errors import CannotRun

FILE = ".lemmata-handout.json"  # hidden, so that grading passes over it
WORKSHEET = "worksheet.html"
MOST_BYTES = 50 * 2**20

_PACKED = re.compile(rb"lemmata-handout:([\w=-]+)")

Size = Annotated[int, Meta(ge=0, le=100)]
Id = Annotated[str, Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*\Z")]


class Shape(Struct, frozen=True):
    """The sort of answer that is wanted. A set's `rows` is the length of each member."""

    sort: Literal["scalar", "matrix", "set", "relations"] = "scalar"
    rows: Size = 0
    columns: Size = 0


class PublicPart(Struct, frozen=True, omit_defaults=True):
    """What a student needs in order to answer one part, without its expected answer."""

    kind: Literal["formula", "number", "witness", "choice", "derivation", "trace", "written"]
    name: str
    prompt: str
    weight: Annotated[float, Meta(gt=0)]
    shape: Shape = Shape()
    other_shapes: bool = False  # whether an answer of another shape can be right
    variables: dict[str, Literal["real", "positive", "unit"]] = {}
    components: list[str] = []
    significant_figures: Size | None = None
    decimal_places: Size | None = None
    any_rows: bool = False
    bound: Literal["upper", "lower", "neither"] | None = None
    side: bool | None = None
    units: list[str] | None = None
    options: dict[str, str] = {}
    several: bool = False  # whether more than one option may be picked
    steps: Size = 0
    columns: list[str] = []
    rows: Size = 0


class PublicQuestion(Struct, frozen=True):
    statement: str
    parts: list[PublicPart]


class Item(Struct, frozen=True, tag=True):
    id: Id
    points: Annotated[float, Meta(gt=0)]


class FromBank(Item, frozen=True):
    """An exercise from the bank. Students have it already, so its id is enough."""


class PublicTyped(Item, frozen=True):
    """An instructor's own typed exercise: the statement and prompts of each variant."""

    title: str
    variants: Annotated[list[PublicQuestion], Meta(min_length=1)]


class Example(Struct, frozen=True):
    case: dict[str, Any]
    result: Any


class PublicCode(Item, frozen=True):
    """An instructor's own code exercise: its statement, starter and examples."""

    title: str
    statement: str
    function: Annotated[str, Meta(pattern=r"^\w+\Z")]
    starter: str
    examples: list[Example]
    returns: list[str]
    absolute: float
    relative: float
    one_right_result: bool
    banned: list[str]
    seconds: Annotated[float, Meta(gt=0, le=600)]


class Handout(Struct, frozen=True):
    title: str
    items: list[FromBank | PublicTyped | PublicCode]
    variant_key: str | None = None
    allow_imports: list[str] = []
    format: Literal[1] = 1


def packed(handout: Handout) -> str:
    """Encodes the hand-out as one word, which a notebook's cell can carry to any machine."""
    squeezed = zlib.compress(msgspec.json.encode(handout), 9)
    return f"lemmata-handout:{base64.urlsafe_b64encode(squeezed).decode()}"


def carried_by(files: Iterable[bytes]) -> Handout | None:
    """The hand-out in the first of these notebooks that holds one."""
    match = next(filter(None, map(_PACKED.search, files)), None)
    if not match:
        return None
    try:
        raw = zlib.decompressobj().decompress(base64.urlsafe_b64decode(match[1]), MOST_BYTES)
        return msgspec.json.decode(raw, type=Handout)
    except (ValueError, zlib.error, msgspec.DecodeError):
        raise CannotRun(
            "The notebook's lemmata.begin cell has been changed, or needs another version of "
            "Lemmata. Copy that cell again from the hand-out."
        ) from None


def beside(path: Path) -> Handout | None:
    """The hand-out that `lemmata start` left in this folder, or in this file's."""
    file = (path if path.is_dir() else path.parent) / FILE
    try:
        return msgspec.json.decode(file.read_bytes(), type=Handout)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError:
        raise CannotRun(
            f"{file} is damaged. Delete it and repeat `lemmata start`, which keeps your work."
        ) from None
