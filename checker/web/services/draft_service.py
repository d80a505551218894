"""One person's drafts and the feedback on them: all of practice, and half of a course."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from lemmata.checker.assignment.catalogue import LEVELS
from lemmata.checker.errors import CannotRun
from lemmata.checker.grading.variants import variant_id
from lemmata.checker.pages import draft_files as drafts
from lemmata.checker.pages.draft_files import CODE, Fields, Sheet
from lemmata.checker.pages.titles import functions_of, title_of
from lemmata.checker.web import limits
from lemmata.checker.web.config import ServerConfig
from lemmata.checker.web.jobs.jobs import Jobs
from lemmata.checker.web.jobs.scheduler import Job, Scheduler
from lemmata.checker.web.services.store import Store
from lemmata.checker.web.services.writer import Writer
from lemmata.checker.workers.supervisor import WorkerFailed
from lemmata.reports.record import ExerciseInfo, ExerciseResult, PartResult

GRADERS_NICENESS, READER_NICENESS = 5, 2  # pages first, then previews, then code


class Desk:
    def __init__(self, config: ServerConfig, store: Store, workers: int) -> None:
        self.config, self.store, self.assignment = config, store, config.assignment()
        self.titles = {entry.id: title_of(entry) for entry in self.assignment.entries}
        self.order = list(self.titles)
        self.functions = functions_of(self.assignment.entries)
        if not config.assignment_file:
            self.order.sort(
                key=lambda n: (self.titles[n].topic, LEVELS.index(self.titles[n].level))
            )
        self.variant_names = store.variant_names()
        self.writer = Writer(store)
        self.graders = Scheduler(config, workers, GRADERS_NICENESS)
        self._reader = Scheduler(config, 1, READER_NICENESS)
        self._sheets: dict[tuple[str, str], Sheet] = {}
        self._workers = workers
        self._infos: dict[str, ExerciseInfo] = {}
        self._checks: dict[tuple[str, str], asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs on whether or not the request that wanted it does."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def warm_reader(self) -> None:
        """So that the first page does not wait for it to start."""
        with suppress(WorkerFailed, CannotRun):
            await self.sheet("", self.order[0])

    async def warm_up(self) -> None:
        """For a course: every worker reads the assignment now, and no student waits for that."""
        nobodies = (f"\0{n}" for n in range(self._workers))  # one student would get one worker
        await asyncio.gather(*(self.graders.run(nobody, Job(Jobs.prepare)) for nobody in nobodies))
        for exercise in self.titles:
            await self.info("", exercise)
            await self.sheet("", exercise)

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self.graders.close()
        self._reader.close()

    def variant(self, student: str) -> str:
        key = self.assignment.variant_key
        return "" if key is None else variant_id(key, self.variant_names.get(student, student))

    def drafts(self, student: str) -> dict[str, Fields]:
        """Those of a dropped exercise stay part of the work: other code may import them."""
        listed = self.titles.keys() | self.assignment.policy.dropped
        saved = self.store.drafts(student)
        return {name: fields for name, fields in saved.items() if fields and name in listed}

    def save(self, student: str, exercise: str, fields: Fields) -> None:
        """Also drops the feedback on any other code that this bears on."""
        before = self.drafts(student)
        self.store.save_draft(student, exercise, fields)
        codes = [each.get(CODE, "") for each in (before.get(exercise, {}), fields)]
        rivals = {name for code in codes for name in self.clashes(exercise, code)}
        for other in before.keys() - {exercise}:
            if other in rivals or exercise in drafts.imported(other, before):
                self.store.forget_feedback(other, student)

    def files(self, student: str) -> dict[str, str]:
        return drafts.files_of(self.drafts(student), self.variant(student))

    async def sheet(self, student: str, exercise: str) -> Sheet:
        key = exercise, "" if exercise in self.functions else self.variant(student)
        if key not in self._sheets:
            self._sheets[key] = await self._reader.run(student, Job(Jobs.sheet, *key))
        return self._sheets[key]

    async def info(self, student: str, exercise: str) -> ExerciseInfo:
        if exercise not in self._infos:
            self._infos[exercise] = await self.graders.run(student, Job(Jobs.info, exercise))
        return self._infos[exercise]

    async def preview(self, student: str, exercise: str, part: str, text: str) -> PartResult:
        job = Job(Jobs.preview, exercise, self.variant(student), part, text)
        try:
            return await self._reader.run(student, job, seconds=limits.READING_SECONDS)
        except (WorkerFailed, CannotRun):
            return PartResult(part, "", "review", 0, 0, message="No preview could be made.")

    async def code_in(self, student: str, sheet: Sheet, name: str, raw: bytes) -> tuple[str, str]:
        job = Job(Jobs.code_in, name, raw, sheet.function, list(self._rivals(sheet.id).values()))
        try:
            return await self._reader.run(student, job, seconds=limits.READING_SECONDS)
        except (WorkerFailed, CannotRun):
            return "", f"{name} could not be read. Paste your code instead."

    def _rivals(self, exercise: str) -> dict[str, str]:
        """The functions that are graded together with this one's, by exercise."""
        together = self.functions if self.config.roster else {}
        return {name: each for name, each in together.items() if each != together.get(exercise)}

    def clashes(self, exercise: str, code: str) -> dict[str, str]:
        """Those of its rivals that the code defines too."""
        return {n: each for n, each in self._rivals(exercise).items() if drafts.defines(code, each)}

    def check(self, student: str, exercise: str) -> asyncio.Task[None]:
        """However often it is asked for, one check of an exercise is under way at most."""
        key = student, exercise
        if key not in self._checks or self._checks[key].done():
            self._checks[key] = self.start(self._check(student, exercise))
        return self._checks[key]

    async def _check(self, student: str, exercise: str) -> None:
        saved = await asyncio.to_thread(self.drafts, student)
        fields = saved.get(exercise, {})
        # In a course, code is checked beside the other scripts, as it will be graded.
        beside = saved if self.config.roster else drafts.imported(exercise, saved)
        work = {n: f for n, f in saved.items() if n in beside and CODE in f and CODE in fields}
        work[exercise] = fields
        submission = drafts.submission_of(student, drafts.files_of(work, self.variant(student)))
        try:
            result = await self.graders.run(student, Job(Jobs.check, exercise, submission))
        except (WorkerFailed, CannotRun):
            message = "The checker failed here, through no fault of yours. Try again."
            points = self.titles[exercise].points
            result = ExerciseResult(exercise, "review", 0, points, [], message, our_fault=True)
        await self.writer.run(self.store.keep_feedback, student, fields, result)
