"""Checks one person's own work, on practice cases."""

import dataclasses
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lemmata.checker.assignment import assignment_file
from lemmata.checker.assignment import model as assignments
from lemmata.checker.assignment.catalogue import function_names
from lemmata.checker.assignment.model import Assignment
from lemmata.checker.errors import CannotRun
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.student import handout as handouts
from lemmata.checker.student import progress
from lemmata.checker.submissions import collect_one, find_function, kinds, read
from lemmata.checker.submissions.model import Submission, Work
from lemmata.exercises.bank import bank_files
from lemmata.reports.exports import FOLDER_EXPORTS
from lemmata.reports.record import ExerciseResult, StudentResult
from lemmata.reports.summary import student_summary
from lemmata.reports.summary.own_work import NOT_A_MARK, Feedback
from lemmata.reports.summary.page_names import FOLDER

if TYPE_CHECKING:
    from lemmata.checker.student.practice import Memory, PracticeGrader

REPORT = ("index.html", "results.json", *FOLDER_EXPORTS, FOLDER)
NOT_BEGUN = re.compile(r"No answer was found under \S+|\w+ has not been written yet.")


def all_code(work: Work) -> str:
    return "\n\n".join(cell.text.rstrip() for cells in work.programs.values() for cell in cells)


def attempted(submission: Submission) -> list[str]:
    """The bank's exercises for which the work holds an answer, or a function of the right name."""
    # Knowing the ids tells a heading however it is written. Parts would need every exercise loaded.
    work = read(submission, dict.fromkeys(bank_files(), ()))
    found = [name for name in work.answers if name in bank_files()]
    code = all_code(work)
    for name, function in function_names().items():
        if function in code and name not in found:
            search = find_function(work, function)
            if search.plans or search.broken:
                found.append(name)
    if not found:
        unread = [f" {file.name}: {file.unread}" for file in work.files if file.unread]
        raise CannotRun(
            "Found no attempt at any exercise. `lemmata start DIR` makes a folder to work in; "
            "`lemmata show ID` gives the name of the function, or the parts of answers.ini, "
            f"that an exercise needs.{''.join(unread[:3])}"
        )
    return found


def own_files(path: Path) -> Submission:
    """The work at `path`, without the worksheet or the reports that lie beside it."""
    try:
        submission = collect_one(path)
    except ValueError as error:
        raise CannotRun(str(error)) from None
    ours = [Path(handouts.WORKSHEET).with_suffix(".pdf")]
    for file in map(Path, submission.files):
        if file.name == "results.json" and (path / file.with_name("grades.csv")).exists():
            ours += map(file.with_name, REPORT)
    files = {
        name: content
        for name, content in submission.files.items()
        if not any(map(Path(name).is_relative_to, ours))
    }
    return replace(submission, files=files)


def assignment_for(path: Path, source: Path | None, work: Submission) -> Assignment | None:
    """The one that is asked for, or else the hand-out that came with the work."""
    if source and source.suffix != ".ipynb":
        return assignment_file.load(source)
    if source:
        from lemmata.checker.student.publishing import handout_from

        handout: handouts.Handout | None = handout_from(source)
    else:
        notebooks = (raw for name, raw in work.files.items() if name.endswith(".ipynb"))
        handout = handouts.beside(path) or handouts.carried_by(notebooks)
    if not handout:
        return None
    from lemmata.checker.student.stand_ins import as_assignment

    assignment = as_assignment(handout)
    return assignment if source or path.is_dir() else _share_of(path, work, assignment)


def _share_of(file: Path, work: Submission, assignment: Assignment) -> Assignment | None:
    """A lone script or `answers.ini` is not missing the other's exercises, and may be for none."""
    from lemmata.exercises.kit import CodeExercise

    kind = kinds.kind_of(file.name)
    if kind not in ("script", "answers"):
        return assignment
    entries = [
        entry
        for entry in assignment.entries
        if isinstance(entry.exercise, CodeExercise) == (kind == "script")
    ]
    if kind == "script":
        code = all_code(read(work))
        if not any(getattr(entry.exercise, "function", "") in code for entry in entries):
            return None
    return dataclasses.replace(assignment, entries=entries) if entries else None


def narrowed(assignment: Assignment | None, exercise_id: str) -> Assignment:
    from lemmata.checker.student.paper import Paper

    paper, entry = Paper(assignment or assignments.from_bank([], "")).having(exercise_id)
    return dataclasses.replace(paper.assignment, entries=[entry])


def _is_done(result: ExerciseResult) -> bool:
    """A written part, which nobody marks at home, is done once it has earned its model answer."""
    answered = [part.status == "correct" or bool(part.explanation) for part in result.parts]
    return result.status == "correct" or (result.status == "review" and all(answered or [False]))


class Checker:
    """Checks work again and again, running only the code that has changed.

    Without an `assignment` it checks whatever the work attempts.
    """

    def __init__(self, sandbox: Sandbox, assignment: Assignment | None) -> None:
        self.sandbox, self._assignment = sandbox, assignment

    @cached_property
    def _memory(self) -> "Memory":
        from lemmata.checker.student.practice import Memory

        return Memory()

    def grader(self, assignment: Assignment) -> "PracticeGrader":
        from lemmata.checker.student.practice import PracticeGrader

        return PracticeGrader(assignment, self._memory)

    def grader_for(self, work: Submission, assignment: Assignment | None) -> "PracticeGrader":
        return self.grader(assignment or assignments.from_bank(attempted(work), "Your work"))

    def check(self, submission: Submission) -> Feedback:
        grader = self.grader_for(submission, self._assignment)
        return self.feedback(grader, grader.grade(submission, self.sandbox))

    def feedback(self, grader: "PracticeGrader", student: StudentResult) -> Feedback:
        """Also notes the progress made."""
        results = grader.header(self.sandbox.describe())
        results.exercises, results.students = grader.described(), [student]
        if grader.unmarked:
            student.notes = [*student.notes, NOT_A_MARK]
        first = student_summary.next_to_fix(student_summary.paired(results.exercises, student))
        for each in student.exercises:
            each.message = each.message.replace(" in answers.ini.", ".")  # it may be in a cell
            if not (first and each is first[1]) and NOT_BEGUN.fullmatch(each.message):
                each.message = ""
        with progress.updating() as so_far:
            so_far.done |= {each.id for each in student.exercises if _is_done(each)}
            so_far.tried |= {each.id for each in student.exercises if each.status != "missing"}
            so_far.current = first[0].id if first else so_far.current
        return Feedback(results, grader.unmarked)

    def preparations(self) -> Iterator[None]:
        """Does, a step at a time, what would otherwise slow the first attempt at each exercise."""
        from lemmata.exercises.kit import CodeExercise
        from lemmata.reports.markup.plain_maths import plain_maths

        plain_maths("x")
        yield
        if not self._assignment:
            return
        grader = self.grader(self._assignment)
        for entry in self._assignment.entries:
            if isinstance(exercise := entry.exercise, CodeExercise):
                grader.code_grader(entry, exercise).suite.run_mistakes()
            else:
                from lemmata.checker.maths import compare

                compare("1/2", 1, {})
            yield
