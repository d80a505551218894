"""The grader for one's own work: it prepares only what is attempted, and repeats nothing."""

import marshal
import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from types import CodeType

from msgspec.structs import replace

from lemmata.checker.assignment.exercise_info import describe
from lemmata.checker.assignment.model import Assignment, Entry
from lemmata.checker.grading.code.case_store import CaseStore
from lemmata.checker.grading.code.code_grader import CodeGrader
from lemmata.checker.grading.code.suite import Suite
from lemmata.checker.grading.grader import Grader
from lemmata.checker.grading.withholding import without_answers
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.sandbox.task import Plan, Task
from lemmata.checker.student import trying
from lemmata.checker.student.stand_ins import CodeStandIn, TypedStandIn, is_stand_in
from lemmata.checker.submissions import find_function
from lemmata.checker.submissions.model import Search, Work
from lemmata.exercises.kit import CodeExercise
from lemmata.reports.record import ExerciseInfo, ExerciseResult

NO_VARIANT = (
    "Your variant id is missing or mistyped, so these answers cannot be checked or graded. Under "
    "[student], put back the line `variant = …` that you were given with the worksheet."
)


@dataclass
class Memory:
    """What outlasts one check, by exercise."""

    graders: dict[str, CodeGrader] = field(default_factory=dict)
    last: dict[str, tuple[Hashable, Search, ExerciseResult]] = field(default_factory=dict)


class PracticeGrader(Grader):
    final = False

    def __init__(self, assignment: Assignment, memory: Memory) -> None:
        self._memory, self._store = memory, CaseStore.for_practice()
        super().__init__(assignment, self._store)
        self.unmarked = frozenset(entry.id for entry in assignment.entries if is_stand_in(entry))

    def _prepare(self, entry: Entry, store: CaseStore) -> None:
        if isinstance(entry.exercise, CodeExercise):
            self.infos.append(describe(entry.exercise, entry.points))
        else:
            super()._prepare(entry, store)

    def described(self) -> list[ExerciseInfo]:
        """With the number of cases of each exercise that has needed them."""
        cases = {name: len(each.suite.trials) for name, each in self._memory.graders.items()}
        return [replace(info, cases=cases.get(info.id, 0)) for info in self.infos]

    def code_grader(self, entry: Entry, exercise: CodeExercise) -> CodeGrader:
        if entry.id not in self._memory.graders:
            if isinstance(exercise, CodeStandIn):
                suite = trying.examples_of(exercise)
            else:
                suite = self._store.suite(exercise, entry.file)
            allowed = self.assignment.settings.allow_imports
            self._memory.graders[entry.id] = CodeGrader(suite, entry.points, allowed)
        return self._memory.graders[entry.id]

    def _tasks(self, entry: Entry, exercise: CodeExercise, work: Work) -> list[Task]:
        search = find_function(work, exercise.function)
        if self._unchanged(entry.id, exercise.function, work, search):
            return []
        return [self.code_grader(entry, exercise).task(plan) for plan in search.plans]

    def grade_one(self, entry: Entry, work: Work, variant: str, sandbox: Sandbox) -> ExerciseResult:
        exercise = entry.exercise
        if isinstance(exercise, CodeExercise):
            search = find_function(work, exercise.function)
            return self.grade_code(entry, exercise, work, search, sandbox)
        if isinstance(exercise, TypedStandIn):
            from lemmata.checker.student.readability import tried

            key = self.assignment.variant_key or ""
            result = tried(exercise, exercise.variant_for(key, variant), work, entry.points)
        else:
            result = without_answers(super().grade_one(entry, work, variant, sandbox))
        if entry.id in self.varying and not variant and result.status != "missing":
            return ExerciseResult(entry.id, "unreadable", 0, entry.points, [], NO_VARIANT)
        return result

    def grade_code(
        self, entry: Entry, exercise: CodeExercise, work: Work, search: Search, sandbox: Sandbox
    ) -> ExerciseResult:
        if not search.plans and not work.finder.whole_files(exercise.function, None):
            # Nothing will run, so no cases are drawn.
            result = CodeGrader(Suite(exercise, []), entry.points, []).grade(work, search, sandbox)
        elif known := self._unchanged(entry.id, exercise.function, work, search):
            result = known
        else:
            result = self.code_grader(entry, exercise).grade(work, search, sandbox)
            if _rests_on_slice_alone(exercise.function, work, search, result):
                self._memory.last[entry.id] = _meaning(work, search), search, result
        if isinstance(exercise, CodeStandIn):
            return trying.unmarked_code(exercise, result)
        return replace(result)  # a copy, since the caller may reword it

    def _unchanged(
        self, exercise_id: str, name: str, work: Work, search: Search
    ) -> ExerciseResult | None:
        """The last result, if the code has at most moved up or down its file since."""
        meaning, before, result = self._memory.last.get(exercise_id, (None, None, None))
        if not (before and result) or meaning != _meaning(work, search):
            return None
        if not _rests_on_slice_alone(name, work, search, result):
            return None
        if before == search:
            return result
        shown = [(e.place, e.first_line) for e in result.code]
        if shown != [(e.place, e.first_line) for e in before.plans[0].excerpts]:
            return None
        if len(search.plans) > 1 or search.broken or re.search(r"[Ll]ine \d", result.message):
            return None
        moved = [
            replace(
                old,
                first_line=new.first_line,
                marked_line=old.marked_line and old.marked_line + new.first_line - old.first_line,
            )
            for old, new in zip(result.code, search.plans[0].excerpts)
        ]
        return replace(result, code=moved)


def _rests_on_slice_alone(name: str, work: Work, search: Search, result: ExerciseResult) -> bool:
    if result.status == "correct" and search.plans and result.code == search.plans[0].excerpts:
        return True
    plans: list[Plan | None] = [*search.plans] or [None]
    return not any(work.finder.whole_files(name, plan) for plan in plans)


def _meaning(work: Work, search: Search) -> Hashable:
    """All that a result depends on, but for line numbers."""
    problems = tuple((p.message, *p.defines) for p in search.other_problems)
    return tuple(map(_plan_meaning, search.plans)), problems, len(search.broken), *work.damaged


def _plan_meaning(plan: Plan) -> Hashable:
    steps = tuple(
        (name, step.place, _unplaced(marshal.loads(step.code)))
        for name, steps in plan.modules.items()
        for step in steps
    )
    excerpts = tuple((excerpt.place, excerpt.text) for excerpt in plan.excerpts)
    return plan.module, steps, excerpts, tuple(plan.data.items())


def _unplaced(code: CodeType) -> CodeType:
    constants = tuple(_unplaced(c) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_firstlineno=1, co_linetable=b"", co_consts=constants)
