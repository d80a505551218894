"""Grades one code exercise of one student."""

from collections.abc import Sequence

from msgspec.structs import replace

from lemmata.checker.grading.assessment import Assessor
from lemmata.checker.grading.blame import with_line_marked
from lemmata.checker.grading.suite import Suite
from lemmata.checker.sandbox.messages import Raised
from lemmata.checker.sandbox.runner import Sandbox, Task
from lemmata.checker.submissions.model import Plan, Search, SyntaxProblem, Work
from lemmata.reports.record import Credit, Excerpt, ExerciseResult, Status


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
        results = [self._run(plan, search, sandbox) for plan in search.plans]
        results += [
            self._nothing("error", _syntax_error(problem), [problem.excerpt])
            for problem in search.broken
        ]
        if not results:
            return self._absent(work, search)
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
        return best

    def _nothing(self, status: Status, message: str, code: list[Excerpt]) -> ExerciseResult:
        return ExerciseResult(self._exercise.id, status, 0, self._points, [], message, code=code)

    def _absent(self, work: Work, search: Search) -> ExerciseResult:
        name = self._exercise.function
        if search.only_stub:
            return self._nothing("missing", f"{name} has not been written yet.", [])
        message = f"No function called {name} was found."
        if search.similar_names:
            message += f" Did you mean to give that name to {search.similar_names[0]}?"
        elif work.damaged:
            message += f" {work.where_else}"
            return self._nothing("unreadable", message, [])
        return self._nothing("missing", message, [])

    def _run(self, plan: Plan, search: Search, sandbox: Sandbox) -> ExerciseResult:
        exercise = self._exercise
        found = self._assessor.assess(sandbox.run(self.task(plan)))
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
        for problem in search.other_problems:
            if isinstance(found.blamed, Raised) and found.blamed.name in problem.defines:
                message = f"{found.blamed.name} could not be defined. {_syntax_error(problem)}"
                code = [problem.excerpt, *plan.excerpts]
        return ExerciseResult(
            id=exercise.id,
            status=found.status,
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


def _syntax_error(problem: SyntaxProblem) -> str:
    where = f"line {problem.excerpt.marked_line} of {problem.excerpt.place}"
    return f"There is a syntax error on {where}: {problem.message.rstrip('.')}."
