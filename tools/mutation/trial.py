"""Runs a topic's laws against a mutated module, in a fork of a process that has run them once."""

import gc
import inspect
import os
import pickle
import resource
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any
from unittest import mock

from lemmata.reference.kit import laws, seeding
from lemmata.reference.kit.laws import Effort, Law
from lemmata.reference.kit.topics import laws_of

EFFORT = Effort(shrink=False)
MEMORY = 3 << 30
Line = tuple[str, int]


@dataclass
class Baseline:
    """What one law did with the true code."""

    index: int
    seconds: float = 0.0
    reached: set[Line] = field(default_factory=set)
    cases: list[bytes] | None = None  # drawing costs more than testing, so mutants replay these


class Trial:
    """Holds the topic's source as it was at the start: editing it mid-run changes nothing."""

    def __init__(self, topic: str, sources: dict[Path, str], mutated: Sequence[Path]) -> None:
        self.topic = topic
        self.code = {path: compile(text, path, "exec") for path, text in sources.items()}
        self.traced = {str(path) for path in mutated}
        self.reached: set[Line] = set()
        self.baselines = [self._baseline(index) for index in range(len(self._fresh_laws()))]
        self.baselines.sort(key=lambda baseline: baseline.seconds)
        gc.freeze()  # or each fork's first collection copies every page

    def killer(self, path: Path, source: str, baselines: Sequence[Baseline]) -> Baseline | None:
        """The first of these laws to break, crash or hang once `source` stands in for `path`."""
        reader, writer = os.pipe()
        if not (pid := os.fork()):
            try:
                self._run(path, source, baselines, lambda: os.write(writer, b"."))
            finally:
                os._exit(0)
        os.close(writer)
        with open(reader, "rb") as progress:
            held = len(progress.read())
        os.waitpid(pid, 0)
        return baselines[held] if held < len(baselines) else None

    def _run(
        self, path: Path, source: str, baselines: Sequence[Baseline], held: Callable[[], object]
    ) -> None:
        warnings.simplefilter("ignore")
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        signal.setitimer(signal.ITIMER_PROF, 10)
        self.code[path] = compile(source, path, "exec")
        fresh = self._fresh_laws()
        for baseline in baselines:
            signal.setitimer(signal.ITIMER_PROF, 1 + 3 * baseline.seconds)
            with mock.patch.object(laws, "for_all", _replaying(baseline.cases)):
                fresh[baseline.index].gather(EFFORT)
            held()

    def _fresh_laws(self) -> list[Law]:
        """Import the topic anew, so that no constant or cache holds another version's results."""
        package = f"lemmata.reference.{self.topic}."
        for name in list(sys.modules):
            # Derivations are slow and do not depend on the numeric code, so theirs may stay.
            if f"{name}.".startswith(package) and not name.startswith(f"{package}symbolic"):
                del sys.modules[name]
        from_disk = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            return self.code.get(Path(loader.path).resolve()) or from_disk(loader, name)

        with mock.patch.object(SourceFileLoader, "get_code", get_code):
            return laws_of(self.topic)

    def _baseline(self, index: int) -> Baseline:
        baseline = Baseline(index)
        self.reached = baseline.reached
        with self._tracing(), mock.patch.object(laws, "for_all", self._recording(baseline)):
            law = self._fresh_laws()[index]
            start = time.process_time()
            try:
                law.gather(EFFORT)
            except Exception as error:
                sys.exit(f"{self.topic}/{law.id} is broken before any mutation: {error}")
            baseline.seconds = time.process_time() - start
        return baseline

    def _recording(self, baseline: Baseline) -> Callable[..., None]:
        def for_all(strategy: Any, test: Callable[[Any], None], **settings: Any) -> None:
            cases: list[bytes] = []
            while_drawing = self.reached = set[Line]()

            def recorded(value: Any) -> None:
                case = _pickled(value)
                self.reached = baseline.reached
                try:
                    test(value)
                finally:
                    self.reached = while_drawing
                cases.append(case)

            seeding.for_all(strategy, recorded, **settings)
            baseline.reached |= while_drawing
            # Cases that the mutated code helps to make must be drawn again for each mutant.
            if all(cases) and not while_drawing:
                baseline.cases = cases

        return for_all

    @contextmanager
    def _tracing(self) -> Iterator[None]:
        def on_line(frame: FrameType, event: str, argument: object) -> Any:
            self.reached.add((frame.f_code.co_filename, frame.f_lineno))
            return on_line

        def on_call(frame: FrameType, event: str, argument: object) -> Any:
            code = frame.f_code
            in_function = code.co_filename in self.traced and code.co_flags & inspect.CO_OPTIMIZED
            return on_line if in_function else None

        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(None)


def _pickled(value: object) -> bytes:
    """Empty if the value would not come back."""
    try:
        pickle.loads(case := pickle.dumps(value))
    except Exception:
        return b""
    return case


def _replaying(cases: list[bytes] | None) -> Callable[..., None]:
    def replay(strategy: Any, test: Callable[[Any], None], **settings: Any) -> None:
        for case in cases or ():
            test(pickle.loads(case))

    return replay if cases else seeding.for_all
