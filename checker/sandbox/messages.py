"""The messages into and out of the sandbox. Those that come out are checked as they are read."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

STARTED = b"!"  # opens a job's answers: without it, none of that job's code ran

Statement = tuple[bytes, str]  # marshalled code, and its place

StopReason = Literal[
    "time", "waiting", "memory", "printing", "result", "refused", "undefined",
    "disk", "threads", "exit", "crash", "garbled",
]  # fmt: skip


class InterpreterConfig(Struct, frozen=True):
    """How to start a warm interpreter."""

    path: list[str]
    preload: list[str]
    system_calls: bytes  # a compiled seccomp filter, or nothing to run unconfined
    private: list[str]  # must prove unreadable
    jail: str = ""  # confine by this tree and an unprivileged user, in place of Landlock
    user: int = 0


class Job(Struct, frozen=True):
    function: str
    module: str
    modules: dict[str, list[Statement]]
    cases: bytes  # a pickled list of argument tuples: pickles only ever travel inwards
    banned: list[str]
    seconds: float  # CPU, for one call
    imports_libraries: bool
    script: str = ""  # the path of `module`, if it is to run as `__main__` in its own folder


class Event(Struct, frozen=True, tag=True, array_like=True):
    pass


class Returned(Event, frozen=True):
    value: Any  # as `plain` gives it
    printed: str = ""


class Raised(Event, frozen=True):
    kind: str
    message: str
    place: str = ""
    line: int = 0
    name: str = ""  # what a NameError or ImportError could not find, or an OSError's file
    printed: str = ""
    from_system: bool = False  # the operating system refused something, or lacks a file


class Skipped(Event, frozen=True):
    """A top-level statement failed, which matters only if the function then fails too."""

    error: Raised


class Stopped(Event, frozen=True):
    """The run ended early."""

    reason: StopReason
    detail: str = ""
    place: str = ""
    line: int = 0


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Returned | Raised | Skipped | Stopped).decode


def framed(event: Event) -> bytes:
    body = _encode(event)
    return len(body).to_bytes(4, "little") + body


def frames(stream: bytes) -> Iterator[bytes]:
    """Splits a stream into each event's bytes, by which the grader knows one that it has judged."""
    start = 0
    while start < len(stream):
        end = start + 4 + int.from_bytes(stream[start : start + 4], "little")
        yield stream[start + 4 : end]
        start = end


def read_event(frame: bytes) -> Returned | Raised | Skipped | Stopped:
    try:
        event: Returned | Raised | Skipped | Stopped = _decode(frame)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, TypeError, OverflowError):
        return Stopped("garbled")
    return event
