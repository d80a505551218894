"""What a worker does: everything that needs an exercise, or reads or runs a student's text."""

import inspect
from dataclasses import replace
from functools import cached_property

from lemmata.checker.errors import CannotRun
from lemmata.checker.grading import digests
from lemmata.checker.grading.code.case_store import PRACTICE_SEED, CaseStore, ShowableCases
from lemmata.checker.grading.grader import Grader
from lemmata.checker.grading.withholding import marks_only, needs_practice_run
from lemmata.checker.pages import draft_files
from lemmata.checker.pages.draft_files import Box, Sheet
from lemmata.checker.pages.preview import preview
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.sandbox.watchdog import SandboxFault
from lemmata.checker.student.own_work import all_code
from lemmata.checker.submissions import Finder, read
from lemmata.checker.submissions.model import Submission
from lemmata.checker.web.config import ServerConfig
from lemmata.exercises.kit import Choice, CodeExercise, Question, TypedExercise
from lemmata.exercises.kit.common import shares
from lemmata.reports.record import ExerciseInfo, ExerciseResult, PartResult, Results, StudentResult


class Jobs:
    def __init__(self, config: ServerConfig) -> None:
        self._config, self._assignment = config, config.assignment()
        self._entries = {entry.id: entry for entry in self._assignment.entries}
        self._checkers: dict[str, Grader] = {}

    @cached_property
    def _sandbox(self) -> Sandbox:
        return Sandbox(self._config.confinement, self._config.private)

    @cached_property
    def _grader(self) -> Grader:
        """As `grade` makes it, so the cases are the ones that `grade` will draw."""
        return Grader(self._assignment, self._cases(self._assignment.secret_seed()))

    @cached_property
    def _showable(self) -> Grader:
        """For a course: it runs code on those practice cases that are not graded."""
        seed = self._assignment.secret_seed()
        folder = self._config.cases / digests.digest(seed) / "practice"
        return Grader(self._assignment, ShowableCases(folder, self._cases(seed)))

    @cached_property
    def _keys(self) -> dict[str, str]:
        folder = self._config.cases / digests.digest(self._assignment.secret_seed())
        confined = self._config.confinement != "none"
        return {
            e.id: digests.of_exercise(e, self._assignment, folder / f"{e.id}.json", confined)
            for e in self._grader.assignment.entries
        }

    def _cases(self, seed: str) -> CaseStore:
        return CaseStore(self._config.cases / digests.digest(seed), seed)

    def _checker(self, exercise: str) -> Grader:
        if exercise not in self._checkers:
            alone = replace(self._assignment, entries=[self._entries[exercise]])
            self._checkers[exercise] = Grader(alone, self._cases(PRACTICE_SEED))
        return self._checkers[exercise]

    def prepare(self) -> tuple[Results, dict[str, str]]:
        """A course's record, as yet without students, and the key of each exercise's marks."""
        try:
            confinement = self._sandbox.describe() if self._grader.code else "no code was run"
        except SandboxFault as error:
            raise CannotRun(
                f"Students' code cannot be confined here: {error}.\n"
                "On Linux, install libseccomp and repeat this command as root. Elsewhere, serve "
                "from WSL or a Linux virtual machine.\n"
                "Only if you trust every student, repeat this command with --no-sandbox."
            ) from None
        for exercise in self._showable.code:
            self._checker(exercise)
        return self._grader.header(confinement), self._keys

    def grade(self, exercise: str, submission: Submission) -> tuple[str, StudentResult]:
        key = self._keys[exercise]
        return key, self._grader.grade(submission, self._sandbox, [exercise])

    def check(self, exercise: str, submission: Submission) -> ExerciseResult:
        """The practice cases hold the edges, so they test what is graded. But in a course the
        edges are secret, so a failing input comes from a second run without them.
        """
        (result,) = self._checker(exercise).grade(submission, self._sandbox).exercises
        if not (self._config.roster and needs_practice_run(result)):
            return result
        again = self._showable.grade(submission, self._sandbox, [exercise])
        return marks_only(result, again.exercises[0])

    def info(self, exercise: str) -> ExerciseInfo:
        """As the feedback of `check` needs it."""
        return self._checker(exercise).infos[0]

    def _question(self, exercise: TypedExercise, variant: str) -> Question:
        key = self._assignment.variant_key
        return exercise.ask(0 if key is None else exercise.variant_for(key, variant))

    def sheet(self, exercise_id: str, variant: str) -> Sheet:
        exercise = self._entries[exercise_id].exercise
        sheet = Sheet(exercise.id, exercise.title, "", tuple(exercise.hints))
        if isinstance(exercise, CodeExercise):
            statement = exercise.full_statement
            starter = f"import numpy as np\n\n\n{exercise.starter}"
            return replace(sheet, statement=statement, function=exercise.function, starter=starter)
        question, boxes = self._question(exercise, variant), []
        for part, share in zip(question.parts, shares([p.weight for p in question.parts])):
            variables = tuple(getattr(part, "variables", ()))
            box = Box(part.name, part.kind, part.prompt, share, variables=variables)
            if isinstance(part, Choice):
                several = not isinstance(part.expected, str)
                boxes.append(replace(box, options=dict(part.options), several=several))
            else:
                boxes.append(replace(box, prompt=f"{part.prompt} {part.rule}"))
        return replace(sheet, statement=inspect.cleandoc(question.statement), boxes=tuple(boxes))

    def preview(self, exercise_id: str, variant: str, name: str, text: str) -> PartResult:
        exercise = self._entries[exercise_id].exercise
        assert isinstance(exercise, TypedExercise)
        return preview(exercise_id, self._question(exercise, variant), name, text)

    def code_in(self, name: str, raw: bytes, function: str, others: list[str]) -> tuple[str, str]:
        """The code of an uploaded script or notebook, or else why there is none.

        Other exercises' code is left out unless `function` needs it: a copy would go stale here,
        and compete with the one in its own box.
        """
        work = read(Submission("", {name: raw}))
        whole = all_code(work)
        if not whole.strip():
            reason = work.files[0].unread if work.damaged else "it holds no Python code"
            return "", f"{name} could not be used: {reason}. Choose a .py or .ipynb file."
        finder = Finder(work)
        plans = finder.find(function).plans
        is_simple = len(plans) == 1 and len(plans[0].modules) == 1
        if is_simple and any(draft_files.defines(whole, other) for other in others):
            return finder.text_without(plans[0], [*others, "lemmata"]), ""
        return whole, ""

    def close(self) -> None:
        if "_sandbox" in vars(self):
            self._sandbox.close()
