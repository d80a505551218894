"""A sandbox for a container with less memory than the sandbox's own limit."""

import resource
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from lemmata.checker.sandbox import limits
from lemmata.checker.sandbox.interpreters import OneProcessEach, Transcript, WarmInterpreter
from lemmata.checker.sandbox.messages import Raised, Skipped, Stopped, frames, read_event
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.sandbox.task import Task

OUR_MEGABYTES = 300  # for the grader, the warm interpreter and Gradescope's own harness
OOM_SCORE = Path("/proc/self/oom_score_adj")


class SmallSandbox(Sandbox):
    """Code that is refused memory here might have had it elsewhere: `starved` says so."""

    def __init__(self, private: Sequence[Path], megabytes: int) -> None:
        allowance = (megabytes - OUR_MEGABYTES) * limits.MB
        self._tight, self.starved = allowance < limits.MEMORY_BYTES, False
        if self._tight:
            # For this process and all that it starts, since a container's root cannot limit another
            # user's. Not the address space, which a large library takes without using any memory.
            resource.setrlimit(resource.RLIMIT_DATA, (allowance, allowance))
        super().__init__("required", private)

    def _interpreter(self, preload: frozenset[str]) -> WarmInterpreter | OneProcessEach:
        """Should memory run out all the same, the kernel is to kill these and not the grader."""
        with ExitStack() as undo:
            with suppress(OSError):
                before = OOM_SCORE.read_text()
                OOM_SCORE.write_text("1000")
                undo.callback(OOM_SCORE.write_text, before)
            return super()._interpreter(preload)

    def run(self, task: Task) -> Transcript:
        self._demand.clear()  # so that no second interpreter is kept warm
        transcript = super().run(task)
        if self._tight:
            self.starved |= any(map(_lacked_memory, frames(transcript.answers)))
        return transcript


def _lacked_memory(frame: bytes) -> bool:
    event = read_event(frame)
    error = event.error if isinstance(event, Skipped) else event
    if isinstance(error, Raised):
        return error.kind.endswith("MemoryError") or "Cannot allocate memory" in error.message
    return isinstance(error, Stopped) and error.reason == "memory"
