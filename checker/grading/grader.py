"""Grades one submission against an assignment. Every front door comes through here."""

import copy
import platform
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec import structs

from lemmata import __version__
from lemmata.checker.assignment.exercise_info import describe
from lemmata.checker.assignment.model import Assignment, Entry
from lemmata.checker.errors import CannotRun
from lemmata.checker.grading import digests, variants
from lemmata.checker.grading.code.case_store import CaseStore
from lemmata.checker.grading.code.code_grader import CodeGrader
from lemmata.checker.grading.elsewhere import unless_elsewhere
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.sandbox.task import Task
from lemmata.checker.submissions import find_function, read
from lemmata.checker.submissions.model import Submission, Work
from lemmata.exercises.kit import CodeExercise, TypedExercise
from lemmata.reports.record import (
    ExerciseInfo,
    ExerciseResult,
    Results,
    StudentResult,
)
from lemmata.reports.summary import similarity


class Studied(NamedTuple):
    """A submission that has been read, and none of it run."""

    submission: Submission
    work: Work
    tasks: list[Task]


class Grader:
    """Does once whatever is the same for every student."""

    final = True  # its marks count, unlike those of a student's own check

    def __init__(self, assignment: Assignment, store: CaseStore) -> None:
        self.assignment = assignment
        self.infos: list[ExerciseInfo] = []
        self.code: dict[str, CodeGrader] = {}
        self.parts: dict[str, list[str]] = {variants.SECTION: [variants.KEY]}
        self.varying: set[str] = set()  # the exercises whose numbers differ between students
        for entry in assignment.entries:
            try:
                self._prepare(entry, store)
            except OSError:
                raise
            except Exception as error:
                raise CannotRun(
                    f"The exercise {entry.exercise.id} in {entry.file} is faulty: "
                    f"{type(error).__name__}: {error}"
                ) from error

    def _prepare(self, entry: Entry, store: CaseStore) -> None:
        exercise, cases = entry.exercise, 0
        if isinstance(exercise, CodeExercise):
            suite = store.suite(exercise, entry.file)
            allowed = self.assignment.settings.allow_imports
            self.code[exercise.id], cases = (
                CodeGrader(suite, entry.points, allowed),
                len(suite.cases),
            )
        else:
            self.parts[exercise.id] = [part.name for part in exercise.ask().parts]
            if self.assignment.variant_key is not None and len(exercise.variants) > 1:
                self.varying.add(exercise.id)
        info = describe(exercise, entry.points, cases)
        if isinstance(exercise, CodeExercise):
            info = structs.replace(info, usual=similarity.usual(exercise))
        self.infos.append(info)

    def only(self, ids: frozenset[str]) -> "Grader":
        """The same grader, for some of its exercises."""
        narrowed = copy.copy(self)
        entries = [entry for entry in self.assignment.entries if entry.id in ids]
        narrowed.assignment = replace(self.assignment, entries=entries)
        return narrowed

    def header(self, sandbox: str) -> Results:
        """The record of a run, as yet without students."""
        return Results(
            title=self.assignment.settings.title,
            graded_at=datetime.now(UTC).isoformat(timespec="seconds"),
            versions={
                "Lemmata": __version__,
                "Python": platform.python_version(),
                "NumPy": np.__version__,
            },
            sandbox=sandbox,
            exercises=self.infos,
            students=[],
        )

    def grade(self, submission: Submission, sandbox: Sandbox) -> StudentResult:
        return self.mark(self.study(submission), sandbox)

    def study(self, submission: Submission) -> Studied:
        work = read(submission, self.parts)
        tasks: list[Task] = []
        for entry in self.assignment.entries:
            with suppress(Exception):  # grading will meet this too, and report it
                if isinstance(exercise := entry.exercise, CodeExercise):
                    tasks += self._tasks(entry, exercise, work)
        return Studied(submission, work, tasks)

    def mark(self, studied: Studied, sandbox: Sandbox) -> StudentResult:
        submission, work, tasks = studied
        key = self.assignment.variant_key
        variant = variants.claimed_variant(key, work) if key is not None and self.varying else ""
        with sandbox.expecting(tasks):
            results = [
                _never_a_zero_for_our_fault(
                    partial(self._grade_or_locate, entry, work, variant, sandbox), entry
                )
                for entry in self.assignment.entries
            ]
        student = _student(submission.id, submission.name, results)
        student.files, student.notes, student.variant = work.files, work.notes, variant
        student.submitted_at, student.late = submission.submitted_at, submission.late
        student.digest = digests.of_submission(submission)
        return student

    def _tasks(self, entry: Entry, exercise: CodeExercise, work: Work) -> list[Task]:
        """What `grade_one` will ask of the sandbox."""
        return list(map(self.code[entry.id].task, find_function(work, exercise.function).plans))

    def _grade_or_locate(
        self, entry: Entry, work: Work, variant: str, sandbox: Sandbox
    ) -> ExerciseResult:
        result = self.grade_one(entry, work, variant, sandbox)
        return unless_elsewhere(result, entry.exercise, work, final=self.final)

    def grade_one(self, entry: Entry, work: Work, variant: str, sandbox: Sandbox) -> ExerciseResult:
        exercise = entry.exercise
        if not isinstance(exercise, TypedExercise):
            search = find_function(work, exercise.function)
            return self.code[exercise.id].grade(work, search, sandbox)
        from lemmata.checker.grading import typed  # loads SymPy, which code never needs

        if exercise.id not in self.varying:
            return typed.grade(exercise, 0, work, entry.points)
        if not variant:
            reason = "The variant id is missing or mistyped, or belongs to another assignment."
            return typed.unmarked(exercise, work, entry.points, reason)
        index = exercise.variant_for(self.assignment.variant_key or "", variant)
        return typed.grade(exercise, index, work, entry.points)

    def left_open(self, student_id: str, name: str, error: BaseException) -> StudentResult:
        """For a submission that could not be graded at all."""
        return _student(student_id, name, [_ours(e, error) for e in self.assignment.entries])


def _student(student_id: str, name: str, results: list[ExerciseResult]) -> StudentResult:
    score = round(sum(result.score for result in results), 6)
    return StudentResult(student_id, score, sum(r.max_score for r in results), results, name)


def _never_a_zero_for_our_fault(
    grade: Callable[[], ExerciseResult], entry: Entry
) -> ExerciseResult:
    try:
        return grade()
    except Exception as error:
        return _ours(entry, error)


def _ours(entry: Entry, error: BaseException) -> ExerciseResult:
    message = (
        "The checker failed here, through no fault of yours, so a person will mark this. "
        f"({type(error).__name__}: {str(error)[:300]})"
    )
    return ExerciseResult(entry.exercise.id, "review", 0, entry.points, [], message, our_fault=True)
