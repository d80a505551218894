"""Watches one call for breaches of an exercise's rules about how its code is written."""

import sys
from collections.abc import Callable, Collection, Sequence
from types import FrameType
from typing import Any

from lemmata.checker.sandbox.messages import Breach, Harness
from lemmata.values import Plain, send
from lemmata.values.snapshots import snapshot

# NumPy's and pandas's functions that are Python loops in disguise, as their frames are named.
_HIDDEN_LOOPS = {
    "_vectorize_call": "np.vectorize",
    "apply_along_axis": "np.apply_along_axis",
    "iterrows": "iterrows",
}


class RuleWatch:
    """`places` are the file names under which the student's code was compiled."""

    def __init__(self, harness: Harness, places: Collection[str]) -> None:
        self._harness, self._places = harness, places
        self._kinds = {kind for kind, _ in harness.rules}
        self.banned = [name for kind, names in harness.rules if kind == "without" for name in names]
        self._breaches: dict[int, Breach] = {}
        self._called: set[str] = set()

    def call(
        self, function: Callable[..., Any], given: Sequence[Any]
    ) -> tuple[Plain, list[Breach]]:
        """Calls the function, and gives its result with the rules that it broke."""
        if not self._kinds:
            return send(function(*given)), []
        self._breaches, self._called = {}, set()
        before = self._snapshots(given)
        if self._kinds & {"no loops", "must call"}:
            sys.settrace(self._see_call)
        try:
            result = send(function(*given))  # a generator runs only as it is sent
        finally:
            sys.settrace(None)
        changed = [name for name, now in self._snapshots(given).items() if now != before[name]]
        for index, (kind, names) in enumerate(self._harness.rules):
            if kind == "unchanged" and (found := [n for n in changed if not names or n in names]):
                self._breaches[index] = Breach(index, found[0])
            elif kind == "must call" and names[0] not in self._called:
                self._breaches[index] = Breach(index, names[0])
        return result, list(self._breaches.values())

    def note_banned(self, name: str) -> None:
        self._note("without", name, sys._getframe())

    def _snapshots(self, given: Sequence[Any]) -> dict[str, str]:
        """Each argument as text, in which NaN equals itself."""
        named = zip(self._harness.inputs, given) if "unchanged" in self._kinds else ()
        return {name: snapshot(value) for name, value in named}

    def _note(self, wanted: str, detail: str, frame: FrameType | None) -> None:
        """Notes a breach at the student's innermost line, if their code is running at all."""
        while frame and frame.f_code.co_filename not in self._places:
            frame = frame.f_back
        for index, (kind, names) in enumerate(self._harness.rules):
            if frame and kind == wanted and (not names or detail in names):
                breach = Breach(index, detail, frame.f_code.co_filename, frame.f_lineno or 0)
                self._breaches.setdefault(index, breach)

    def _see_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code, caller = frame.f_code, frame.f_back
        is_own = code.co_filename in self._places
        if caller and caller.f_code.co_filename != "<scenario>":
            self._called.add(code.co_name)
        if "no loops" not in self._kinds:
            return None
        if not is_own:
            # A library may use these inside, so they count only if the student's code calls them.
            if code.co_name in _HIDDEN_LOOPS and self._is_called_directly(frame):
                self._note("no loops", _HIDDEN_LOOPS[code.co_name], frame)
            return None
        if code.co_name == "<genexpr>":
            self._note("no loops", "", frame)
        reached: set[int] = set()

        def see_line(frame: FrameType, event: str, argument: object) -> Any:
            """Only a loop brings a frame back to an instruction that it has already run."""
            if event == "line":
                if frame.f_lasti in reached:
                    self._note("no loops", "", frame)
                reached.add(frame.f_lasti)
            return see_line

        return see_line

    def _is_called_directly(self, frame: FrameType) -> bool:
        caller, file = frame.f_back, frame.f_code.co_filename
        while caller and caller.f_code.co_filename == file:
            caller = caller.f_back
        return caller is not None and caller.f_code.co_filename in self._places
