"""`lemmata grade` on a PyTorch or a pandas assignment, beside gradescope-utils and bare forks.

python benchmarks/libraries.py pytorch|pandas [--students 300] [--sample 20]

gradescope-utils starts afresh for each submission, so it is timed on a sample of them.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import rivals
from coursework.answers import PANDAS_ANSWERS, PYTORCH_ANSWERS
from grading import floor_cost, grading_cost
from invented_class import fixed_tests, write_students

from lemmata.checker.assignment import assignment_file
from lemmata.checker.grading.code.case_store import CaseStore

ANSWERS = {"pytorch": PYTORCH_ANSWERS, "pandas": PANDAS_ANSWERS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=ANSWERS)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--sample", type=int, default=20, help="for gradescope-utils; 0 skips it")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    lab = Path(__file__).with_name("coursework") / f"{options.library}_lab.py"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(lab, folder)
        pools = ANSWERS[options.library]
        homes = write_students(folder, [lab.name], pools, options.students, options.seed)
        ours = grading_cost(folder, options.students)

        store = CaseStore(folder / "out" / "cases", "")
        entries = assignment_file.load(folder / "assignment.toml").entries
        suites = [store.suite(entry.exercise, entry.file) for entry in entries]
        floor = floor_cost(folder, suites).per(options.students)
        print(f"{'bare forks':12}{floor}  Lemmata takes {ours.cpu / floor.cpu:.2f}× their CPU")

        if sample := homes[: options.sample]:
            cost = rivals.with_gradescope_utils(sample, *fixed_tests(suites), folder)
            print(f"{'gradescope':12}{cost}  {cost.against(ours)}, on a sample of {len(sample)}")


if __name__ == "__main__":
    main()
