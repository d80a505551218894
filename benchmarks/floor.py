"""The least that sandboxed grading could cost: a confined fork a student, which says nothing.

The libraries are loaded and the arguments made before the first fork. `grading.py` runs this in
the folder of its class.
"""

import gc
import os
import pickle
import warnings
from functools import partial
from pathlib import Path

from lemmata.checker.sandbox.inside.kernel import SystemCallFilter
from lemmata.checker.sandbox.system_calls import compiled_filter


def prepared(name: str, scenario: str, pickled: bytes):
    exec(scenario, namespace := {})
    cases = [[a() if type(a) is partial else a for a in case] for case in pickle.loads(pickled)]
    return name, namespace.get("run"), cases


def run(program: str, exercises) -> None:
    exec(program, namespace := {})
    for name, scenario, cases in exercises:
        function = partial(scenario, namespace) if scenario else namespace[name]
        for arguments in cases:
            try:  # noqa: SIM105 (suppress would add to the floor)
                function(*arguments)
            except Exception:
                pass


def main() -> None:
    exercises = [prepared(*each) for each in pickle.loads(Path("floor.pickle").read_bytes())]
    programs = [path.read_text() for path in Path("class").glob("*/work.py")]
    system_calls = SystemCallFilter(compiled_filter())
    warnings.simplefilter("ignore")
    gc.freeze()
    for program in programs:
        if not (child := os.fork()):
            system_calls.load()
            run(program, exercises)
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            raise RuntimeError(f"This program failed:\n{program}")


if __name__ == "__main__":
    main()
