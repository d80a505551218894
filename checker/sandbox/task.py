"""What the sandbox is asked to run, and what it gives back."""

import sys
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from msgspec import Struct

from lemmata.checker.sandbox.messages import Job, StopReason
from lemmata.reports.record import Excerpt


class Step(Struct, frozen=True):
    """One top-level statement, compiled with its cell's `place` as the file name."""

    code: bytes  # marshalled
    place: str


class Plan(Struct, frozen=True):
    """What must run to define a function: a slice of the student's files, or all of them."""

    module: str  # the key of `modules` that defines it
    modules: dict[str, list[Step]]  # the student's own, by the name that imports them
    data: dict[str, bytes]  # the submitted files that this code names
    imports: list[str]  # dotted names of the other modules that this code may import
    excerpts: list[Excerpt]  # the code to show, in order
    pure: bool = False  # it only computes, so it can change nothing for another exercise
    script: str = ""  # the path of `module`, if it is run whole, as `python script` would run it


class Task(NamedTuple):
    """Define a function, and call it on every case."""

    function: str
    plan: Plan
    cases: bytes
    banned: list[str]
    seconds: float

    def job(self) -> Job:
        plan = self.plan
        libraries = {name.partition(".")[0] for name in plan.imports}
        return Job(
            function=self.function,
            module=plan.module,
            modules={
                name: [(step.code, step.place) for step in steps]
                for name, steps in plan.modules.items()
            },
            cases=self.cases,
            banned=self.banned,
            seconds=self.seconds,
            imports_libraries=bool(libraries - {"numpy"} - sys.stdlib_module_names),
            script=plan.script,
        )


class Transcript(NamedTuple):
    """What one task wrote, and how it ended."""

    answers: bytes
    ending: StopReason  # why the answers stop, should they stop early without saying so
    overruled: bool = False  # a limit was broken, whatever the answers say


class TaskRunner(Protocol):
    """A sandbox, or something that wraps one."""

    def run_all(self, tasks: Sequence[Task]) -> list[Transcript]: ...
