"""Gathers the evidence on why a name is undefined, for the grader to weigh."""

import dis
from difflib import get_close_matches
from types import CodeType, FrameType

from msgspec.structs import replace

from lemmata.checker.sandbox.messages import Raised
from lemmata.values.text import sendable

MOST_NAMES = 100


def with_names_bound(error: Raised, statement: CodeType) -> Raised:
    """Adds what the top-level statement that failed was to bind."""
    steps = list(dis.get_instructions(statement))
    names = [step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")]
    names += ["*"] * any(step.argval == ("*",) for step in steps)
    binds = [sendable(name, 300) for name in names[:MOST_NAMES]]
    imports = any(step.opname == "IMPORT_NAME" for step in steps)
    others = {step.argval for step in steps if step.opname == "LOAD_NAME"}
    only_imports = imports and others <= {"__name__", "ModuleNotFoundError"}
    return replace(error, binds=binds, only_imports=only_imports)


def is_misspelt(name: str, frame: FrameType) -> bool:
    """Whether the name is used as a variable, and is nearly that of one of the function's own."""
    steps = dis.get_instructions(frame.f_code)
    is_called = any(step.argval == name and "NULL" in step.argrepr for step in steps)
    own = frame.f_code.co_varnames + frame.f_code.co_cellvars
    is_near = get_close_matches(name, own, cutoff=0.65 if len(name) <= 2 else 0.8)
    return not is_called and (bool(is_near) or (len(name) == 1 and name.swapcase() in own))
