"""A student's front page, submitting, and receipts."""

from asyncio import to_thread

from starlette.exceptions import HTTPException
from starlette.responses import Response

from lemmata.checker.grading import digests
from lemmata.checker.web import drafts, limits
from lemmata.checker.web.classroom import UNGRADED, Refused
from lemmata.checker.web.exercise_pages import tells_answers
from lemmata.checker.web.rules import Sight
from lemmata.checker.web.visit import Visit
from lemmata.reports.record import ExerciseResult, PartResult


async def home(visit: Visit) -> Response:
    desk, room, student = visit.site.desk, visit.site.room, visit.person.id
    work = await to_thread(desk.drafts, student)
    saved = {name: fields for name, fields in work.items() if name in desk.titles}
    checked = await to_thread(desk.store.feedback, student)
    tells = await tells_answers(visit)
    shown = {n: checked[n] for n in saved if n in checked and (tells or drafts.CODE in saved[n])}
    listed = {"titles": [desk.titles[n] for n in desk.order], "saved": saved, "checked": shown}
    if not room:
        return await visit.page("practice.html", 200, **listed)
    return await visit.page(
        "assignment.html",
        200,
        standing=await to_thread(room.standing, student),
        receipts=await to_thread(desk.store.receipts, student),
        unsubmitted=await to_thread(room.has_unsubmitted, student),
        **listed,
    )


async def submit(visit: Visit) -> Response:
    if not visit.site.rates.submissions.allows(visit.person.id):
        raise HTTPException(429, limits.TOO_FAST)
    try:
        receipt = await visit.room.submit(visit.person.id)
    except Refused as refusal:
        return await visit.notice(409, "Not submitted", str(refusal))
    return visit.redirect(f"/submission/{receipt.number}")


async def receipt(visit: Visit) -> Response:
    room, student, number = visit.room, visit.person.id, visit.request.path_params["number"]
    receipts = await to_thread(room.store.receipts, student)
    if not 1 <= number <= len(receipts):
        raise HTTPException(404)
    this = receipts[number - 1]
    files = await to_thread(room.store.files, this)
    sight = (await to_thread(room.standing, student)).sight
    marked = await to_thread(room.result, this) if sight else None
    if marked:
        marked.exercises = [_as_far_as(sight, result) for result in marked.exercises]
    return await visit.page(
        "receipt.html",
        receipt=this,
        counts=this == receipts[-1],
        files=files,
        digest=digests.of_submission(drafts.submission_of(student, files)),
        marked=marked,
        grading=marked and marked.pending == UNGRADED,
        explained=sight >= Sight.ANSWERS,
        graded_cases=sight == Sight.EVERYTHING,
    )


def _as_far_as(sight: Sight, result: ExerciseResult) -> ExerciseResult:
    """Built up from the marks, not cut down, so that a field added later cannot slip through."""
    if sight == Sight.EVERYTHING or (sight == Sight.ANSWERS and result.parts):
        return result
    parts = [PartResult(p.name, p.prompt, p.status, p.score, p.max_score) for p in result.parts]
    return ExerciseResult(result.id, result.status, result.score, result.max_score, parts=parts)
