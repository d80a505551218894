"""Grades one code exercise of one student."""

import platform
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from lemmata.checker.grading.code.assessment import Assessment, Assessor
from lemmata.checker.grading.code.marked_line import with_line_marked
from lemmata.checker.grading.code.nearly_right import NearlyRight
from lemmata.checker.grading.code.source_doubt import with_source_doubt
from lemmata.checker.grading.code.suite import Suite
from lemmata.checker.grading.code.trial import joint_flaw
from lemmata.checker.sandbox.messages import Raised, Stopped
from lemmata.checker.sandbox.runner import Sandbox
from lemmata.checker.sandbox.task import Plan, Task
from lemmata.checker.submissions.model import Search, SyntaxProblem, Work
from lemmata.exercises.kit.arguments import pickled
from lemmata.exercises.kit.common import parameters
from lemmata.reports.record import Credit, Excerpt, ExerciseResult, Status

# The share of one call's time that is given to a function under another name, and to the cases
# that follow an endless one. Either may well not end, and can only gain from being run.
SHORTER_TIME = 1 / 8
MOST_STOPS_IN_A_ROW = 3


class CodeGrader:
    def __init__(self, suite: Suite, points: float, allow_imports: Sequence[str]) -> None:
        self.suite, self._exercise, self._points = suite, suite.exercise, points
        self._banned = [
            name
            for name in self._exercise.banned
            if not any(f"{name}.".startswith(f"{allowed}.") for allowed in allow_imports)
        ]
        self._assessor = Assessor(suite, self._banned)

    def task(self, plan: Plan) -> Task:
        exercise = self._exercise
        return Task(exercise.function, plan, self.suite.pickled, self._banned, exercise.seconds)

    def grade(self, work: Work, search: Search, sandbox: Sandbox) -> ExerciseResult:
        results = [self._sliced_or_whole(plan, work, search, sandbox) for plan in search.plans]
        results += map(self._broken, search.broken)
        if not results:
            return self._absent(work, search, sandbox)
        best = max(results, key=lambda result: (result.score, result.status == "review"))
        if any(result.score != best.score for result in results):
            places = ", ".join(dict.fromkeys(r.code[-1].place for r in results if r.code))
            message = (
                f"{self._exercise.function} is defined in more than one file ({places}), and the "
                "versions earn different marks. A person must decide which was meant."
            )
            least = min(result.score for result in results)
            code = [excerpt for result in results for excerpt in result.code]
            return ExerciseResult(best.id, "review", least, self._points, [], message, code=code)
        if best.status != "correct" and any(
            excerpt.place.startswith(tuple(work.damaged)) for excerpt in best.code
        ):
            message = f"Only part of the file could be read, and in that part: {best.message}"
            return replace(best, status="review", message=message)
        return with_source_doubt(best, self._exercise)

    def _nothing(self, status: Status, message: str, code: list[Excerpt]) -> ExerciseResult:
        return ExerciseResult(self._exercise.id, status, 0, self._points, [], message, code=code)

    def _broken(self, problem: SyntaxProblem) -> ExerciseResult:
        status: Status = "unreadable" if problem.newer_python else "error"
        return self._nothing(status, _syntax_error(problem), [problem.excerpt])

    def _sliced_or_whole(
        self, plan: Plan, work: Work, search: Search, sandbox: Sandbox
    ) -> ExerciseResult:
        """Slicing may only help: if the slice fails, the whole file gets its chance."""
        best = self._run(plan, search, sandbox)
        if best.status == "correct":
            return best
        for whole in work.finder.whole_files(self._exercise.function, plan):
            best = max(best, self._run(whole, search, sandbox), key=_merit)
            if best.status == "correct":
                break
        return best

    def _absent(self, work: Work, search: Search, sandbox: Sandbox) -> ExerciseResult:
        """No plain definition was found, but one may be made as the file runs, or be misnamed."""
        name = self._exercise.function
        if self.suite.trials:
            wholes = work.finder.whole_files(name, None)
            results = [self._run(whole, search, sandbox) for whole in wholes]
            if defined := [r for r in results if r.score or r.status in ("wrong", "review")]:
                return max(defined, key=_merit)
            if misnamed := self._misnamed(work, search, sandbox):
                return misnamed
        if search.nested:
            message = (
                f"{name} is inside a class or another function, where it cannot be called. "
                "Move it to the top level of the file."
            )
            return self._nothing("unreadable", message, search.nested)
        if newer := [p for p in search.other_problems if p.newer_python and name in p.excerpt.text]:
            return self._broken(newer[0])
        message = f"No function called {name} was found."
        if search.only_stub:
            message = f"{name} has not been written yet."
        elif search.similar_names:
            message += f" Did you mean to give that name to {search.similar_names[0]}?"
        return self._nothing("missing", message, [])

    def _misnamed(self, work: Work, search: Search, sandbox: Sandbox) -> ExerciseResult | None:
        """A function of another name that passes, or of a similar name that earns anything."""
        name, arguments = self._exercise.function, len(parameters(self._exercise.solution))
        for other in work.finder.other_names(name, arguments):
            its_search = work.finder.find(other)
            for plan in its_search.plans:
                result = self._run(plan, its_search, sandbox, other)
                if result.status == "correct" or (result.score and other in search.similar_names):
                    outcome = "passes" if result.status == "correct" else "partly passes"
                    message = f"{name} was not found, but {other} {outcome}. Rename it to {name}."
                    return self._nothing("unreadable", message, plan.excerpts)
        return None

    def _run(self, plan: Plan, search: Search, sandbox: Sandbox, name: str = "") -> ExerciseResult:
        exercise = self._exercise
        task = self.task(plan)
        if name:
            task = task._replace(function=name, seconds=task.seconds * SHORTER_TIME)
        found = self._assessor.assess(sandbox.run(task), sliced=not plan.script)
        total = sum(check.weight for check in exercise.all_checks)
        credits = []
        for index, check in enumerate(exercise.all_checks):
            share = self._points * check.weight / total
            credits.append(Credit(check.name, 0 if found.failed >> index & 1 else share, share))
        earned = round(sum(credit.score for credit in credits), 6)
        message, code = found.message, with_line_marked(plan.excerpts, found, exercise.function)
        if "holds nan" in message and any(".empty" in shown.text for shown in plan.excerpts):
            message += (
                " That can come from overflow, from 0 / 0, or from an unset entry of np.empty."
            )
        status = found.status
        lacking = found.blamed.name if isinstance(found.blamed, Raised) else ""
        for problem in search.other_problems:
            if lacking in problem.defines:
                message = f"{lacking} could not be defined. {_syntax_error(problem)}"
                code = [problem.excerpt, *plan.excerpts]
        newer = [problem for problem in search.other_problems if problem.newer_python]
        if newer and status == "error":  # the block that could not be run may be the cause
            status, code = "unreadable", [newer[0].excerpt, *plan.excerpts]
            message = f"{found.message} {_syntax_error(newer[0])}"
        shortfall = round(self._points / 2 - earned, 6)
        if shortfall > 0 and self._is_nearly_right(found, task, sandbox):
            credits.append(Credit("Nearly right: made up to half the marks", shortfall, shortfall))
            earned = self._points / 2
        return ExerciseResult(
            id=exercise.id,
            status=status,
            score=self._points if found.status == "correct" else earned,
            max_score=self._points,
            mistakes=[found.mistake.id] if found.mistake else [],
            message=message,
            credits=credits,
            counterexample=found.counterexample,
            code=code,
            figure=found.figure,
            behaviour=found.behaviour,
        )

    @cached_property
    def _nearly_right(self) -> NearlyRight:
        return NearlyRight(self.suite.trials)

    def _is_nearly_right(self, found: Assessment, task: Task, sandbox: Sandbox) -> bool:
        """A case that hangs or crashes ends a run, so the cases after it are run again."""
        trials, verdicts = self.suite.trials, dict(enumerate(found.verdicts))
        right = {index for index, verdict in verdicts.items() if verdict.right}
        stop, first, stops_in_a_row = found.blamed, len(verdicts) + 1, 1
        while _ended_in_a_call(stop) and first < len(trials):
            at_best = right.union(range(first, len(trials)))
            if stops_in_a_row >= MOST_STOPS_IN_A_ROW or not self._nearly_right.holds(at_best):
                return False
            rest = task._replace(
                cases=pickled(self.suite.cases[first:]), seconds=task.seconds * SHORTER_TIME
            )
            more, _, stop = self._assessor.events(sandbox.run(rest), first)
            verdicts.update(enumerate(more, first))
            right = {index for index, verdict in verdicts.items() if verdict.right}
            first, stops_in_a_row = first + len(more) + 1, 1 if more else stops_in_a_row + 1
        if not right or not self._nearly_right.holds(right):
            return False
        return not joint_flaw([trials[i] for i in right], [verdicts[i] for i in right])


def _ended_in_a_call(stop: Raised | Stopped | None) -> bool:
    in_a_call = ("time", "memory", "crash", "exit")
    return isinstance(stop, Stopped) and stop.reason in in_a_call and not stop.detail


def _merit(result: ExerciseResult) -> tuple[bool, bool, float]:
    """An open mark beats a deduction, since the code may be right."""
    return result.status == "correct", result.status in ("review", "unreadable"), result.score


def _syntax_error(problem: SyntaxProblem) -> str:
    where = f"line {problem.excerpt.marked_line} of {problem.excerpt.place}"
    sentence = f"There is a syntax error on {where}: {problem.message.rstrip('.')}."
    if problem.newer_python:
        return f"{sentence} A newer Python than {platform.python_version()} may accept it."
    return sentence
