"""Runs the checks that a notebook asks for, and keeps what they need between cells."""

import atexit
import json
import linecache
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lemmata.checker.assignment.catalogue import function_names
from lemmata.checker.assignment.model import Assignment
from lemmata.checker.errors import CannotRun
from lemmata.checker.grading import variants
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.sandbox.watchdog import SandboxFault
from lemmata.checker.student import handout as handouts
from lemmata.checker.student import live, saved
from lemmata.checker.student.checking import WorkChecker
from lemmata.checker.student.own_work import own_files
from lemmata.checker.student.private_exercises import as_assignment
from lemmata.checker.student.student_copy import StudentCopy, student_copy_in
from lemmata.checker.submissions import answer_key, find_function, kinds, read
from lemmata.checker.submissions.model import Submission, Work
from lemmata.checker.submissions.reading.answers import (
    Answers,
    Parts,
    misspelt_headings,
    parse_answers,
)
from lemmata.checker.submissions.reading.notebooks import answers_text, cell_magic
from lemmata.exercises.bank import bank_files
from lemmata.exercises.kit import CodeExercise
from lemmata.reports.record import StudentResult
from lemmata.reports.summary.own_work import Feedback

NO_FILES = Work({}, {}, {}, [], [], [])


class Session:
    """One kernel's hand-out, typed answers and sandbox."""

    def __init__(self, shell: Any) -> None:
        """`shell` is IPython's, or None in a plain script."""
        self.shell = shell
        self._handout: handouts.Handout | None = None
        self._typed: Answers = {}
        self._checker: WorkChecker | None = None
        atexit.register(self._close)

    @cached_property
    def student_copy(self) -> StudentCopy:
        return student_copy_in(Path())

    def begin(self, handout: handouts.Handout) -> None:
        if handout != self._handout:
            self._close()
            self._handout, self._typed, self.student_copy = (
                handout,
                {},
                StudentCopy(as_assignment(handout)),
            )

    def _close(self) -> None:
        if self._checker:
            self._checker.sandbox.close()
        self._checker = None

    @contextmanager
    def _checking(self) -> Iterator[WorkChecker]:
        self._checker = self._checker or WorkChecker(Sandbox("where possible"), None)
        try:
            yield self._checker
        except KeyboardInterrupt:
            self._close()  # its job may still be running
            raise
        except SandboxFault as error:
            self._close()
            raise CannotRun(f"The check failed, through no fault of yours: {error}.") from None

    def _only(self, ids: list[str]) -> Assignment:
        found = [self.student_copy.find(exercise_id) for exercise_id in ids]
        if len({copy.assignment.variant_key for copy, _ in found}) > 1:
            raise CannotRun("Give exercises from outside this assignment a cell of their own.")
        return replace(found[0][0].assignment, entries=[entry for _, entry in found])

    def _functions(self) -> dict[str, str]:
        """The id of each of the assignment's code exercises, by its function's name."""
        exercises = (entry.exercise for entry in self.student_copy.assignment.entries)
        return {each.function: each.id for each in exercises if isinstance(each, CodeExercise)}

    def exercise_for(self, function: Callable[..., Any], namespace: Mapping[str, Any]) -> str:
        """The id of the exercise that asks for a function by one of this function's names."""
        ids = {name: exercise for exercise, name in function_names().items()} | self._functions()
        names = [name for name, value in namespace.items() if value is function]
        for name in [getattr(function, "__name__", ""), *names]:
            if name in ids:
                return ids[name]
        raise CannotRun(
            "No exercise asks for a function of this name. Use the name in the statement, or give "
            'the exercise\'s id too: lemmata.check(f, "sigmoid")'
        )

    def check_function(self, function: Callable[..., Any], exercise_id: str) -> Feedback:
        """Checks a function as it is now in the kernel."""
        assignment = self._only([exercise_id])
        entry = assignment.entries[0]
        if not isinstance(exercise := entry.exercise, CodeExercise):
            raise CannotRun(f"{entry.id} has typed answers: give them in a %%answers cell.")
        name = exercise.function
        with self._checking() as checker:
            grader = checker.grader(assignment)
            result, obstacle = None, ""
            try:
                search = live.search_for(function, name, self._place_of)
                result = grader.grade_code(entry, exercise, NO_FILES, search, checker.sandbox)
            except live.CannotPack as error:
                obstacle = str(error)
            is_in_cells = self.shell and self.shell.user_ns.get(name) is function
            if is_in_cells and (not result or live.may_be_badly_copied(result)):
                # Rebuild what could not be copied, by running the cells that it depends on.
                work = read(self._history())
                if (search := find_function(work, name)).plans:
                    result = grader.grade_code(entry, exercise, work, search, checker.sandbox)
            if not result:
                raise CannotRun(f"The function uses something that cannot be copied: {obstacle}")
            student = StudentResult("you", result.score, entry.points, [result])
            return checker.feedback(grader, student)

    def _history(self) -> Submission:
        """The cells in the order that they ran, with the modules and data files that they name."""
        cells = self.shell.history_manager.input_hist_raw[1:]
        submission, text = _notebook(cells), "\n".join(cells)
        for file in Path().iterdir():
            named = f"import {file.stem}" in text or f"from {file.stem} " in text
            if file.suffix != ".py":
                named = file.name in text and kinds.kind_of(file.name) == "other"
            if named and file.is_file():
                submission.files.update(own_files(file).files)
        return submission

    def _place_of(self, file: str) -> str:
        cells = self.shell.history_manager.input_hist_parsed if self.shell else []
        text = "".join(linecache.getlines(file)).strip()
        numbers = [number for number, cell in enumerate(cells) if text and cell.strip() == text]
        return f"cell [{numbers[-1]}]" if numbers else Path(file).name

    def read_cell(self, cell: str) -> Answers:
        """The answers in a `%%answers` cell, under each of its headings, blank or not."""
        ids = [
            variants.SECTION,
            *bank_files(),
            *(e.id for e in self.student_copy.assignment.entries),
        ]
        headings = map(answer_key, re.findall(r"^\s*\[([^][\n]+)\]\s*$", cell, re.M))
        blank: Answers = {name: {} for name in headings if name in ids}
        return blank | read(_notebook([cell]), dict.fromkeys(ids, ())).answers

    def record_variant(self, cell: str) -> str:
        """Reads a `[student]` cell, and returns the variant id that it ought to hold.

        The variant is taken up only if the cell does hold it.
        """
        key = self.student_copy.assignment.variant_key
        if key is None:
            raise CannotRun("Run the cell with lemmata.begin first.")
        work = read(_notebook([cell]), {variants.SECTION: ["id", variants.KEY]})
        student = work.answers.get(variants.SECTION, {}).get("id")
        claimed = variants.claimed_variant(key, work)
        variant = variants.variant_id(key, student.text) if student else claimed
        self.student_copy = StudentCopy(
            self.student_copy.assignment, claimed if claimed == variant else ""
        )
        if not variant:
            raise CannotRun(
                "Type your student id after `id =`, under [student], and run this again."
            )
        return variant

    def check_answers(self, cell: str, ids: list[str]) -> Feedback:
        """Checks the exercises `ids` against the text of a `%%answers` cell."""
        assignment = self._only(ids)
        for entry in assignment.entries:
            if isinstance(entry.exercise, CodeExercise):
                raise CannotRun(
                    f"{entry.id} asks for code: lemmata.check({entry.exercise.function})"
                )
        submission = _notebook([cell, f"%%answers\n{self.student_copy.student_section}"])
        with self._checking() as checker:
            grader = checker.grader(assignment)
            student = grader.grade(submission, checker.sandbox)
            typed, student.notes = _answers_and_notes(cell, grader.parts)
            self._typed |= {name: typed.get(name, {}) for name in ids}
            return checker.feedback(grader, student)

    def check_saved(self, path: Path | None) -> Feedback:
        """Checks the saved notebook, and warns where it differs from what was last run."""
        namespace = self.shell.user_ns if self.shell else {}
        name, submission = saved.saved_notebook(path, namespace, self._handout)
        with self._checking() as checker:
            assignment = (
                self.student_copy.assignment if self.student_copy.assignment.entries else None
            )
            grader = checker.grader_for(submission, assignment)
            student = grader.grade(submission, checker.sandbox)
            work = read(submission, grader.parts)
            exercises = (entry.exercise for entry in grader.assignment.entries)
            names = [each.function for each in exercises if isinstance(each, CodeExercise)]
            stale = saved.unsaved(work, {n: namespace.get(n) for n in names}, self._typed)
            if self.student_copy.variant not in ("", student.variant):
                stale.append("your variant")
            student.notes = [*student.notes, *saved.defined_twice(work)]
            if stale:
                student.notes.insert(
                    0,
                    f"What you last ran is not what is saved in {name}: {', '.join(stale)}. "
                    "Save the notebook, and run this cell again.",
                )
            return checker.feedback(grader, student)


def _answers_and_notes(cell: str, parts: Parts) -> tuple[Answers, list[str]]:
    """Reads a `%%answers` cell that has just been run, so that the notes call it "This cell"."""
    notes: list[str] = []
    answers = parse_answers(answers_text(cell_magic(cell)), "This cell", parts, notes)
    return answers, [*notes, *misspelt_headings(answers, parts)]


def _notebook(cells: list[str]) -> Submission:
    return saved.as_submission(json.dumps({"cells": [{"source": cell} for cell in cells]}))
