"""The least that sandboxed grading could cost: a confined fork a student, which says nothing.

`grading.py` runs this in the folder of its class.
"""

import os
import pickle
import warnings
from pathlib import Path

import numpy  # noqa: F401 (warm, as in the sandbox)

from lemmata.checker.sandbox.inside.kernel import SystemCallFilter
from lemmata.checker.sandbox.system_calls import compiled_filter


def main() -> None:
    functions = pickle.loads(Path("floor.pickle").read_bytes())
    programs = [path.read_text() for path in Path("class").glob("*/work.py")]
    system_calls = SystemCallFilter(compiled_filter())
    warnings.simplefilter("ignore")
    for program in programs:
        if not (child := os.fork()):
            system_calls.load()
            exec(program, namespace := {})
            for name, cases in functions.items():
                for arguments in pickle.loads(cases):
                    try:  # noqa: SIM105 (suppress would add to the floor)
                        namespace[name](*arguments)
                    except Exception:
                        pass
            os._exit(0)
        os.waitpid(child, 0)


if __name__ == "__main__":
    main()
