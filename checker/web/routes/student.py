"""A student's front page, submitting, and receipts."""

from asyncio import to_thread

from starlette.exceptions import HTTPException
from starlette.responses import Response

from lemmata.checker.course.release import Release, as_shown
from lemmata.checker.grading import digests
from lemmata.checker.pages import draft_files
from lemmata.checker.web import limits
from lemmata.checker.web.routes.context import Visit
from lemmata.checker.web.routes.exercise import tells_answers
from lemmata.checker.web.services.course_service import UNGRADED, Refused


async def home(visit: Visit) -> Response:
    desk, room, student = visit.site.desk, visit.site.room, visit.person.id
    work = await to_thread(desk.drafts, student)
    saved = {name: fields for name, fields in work.items() if name in desk.titles}
    checked = await to_thread(desk.store.feedback, student)
    tells = await tells_answers(visit)
    shown = {
        n: checked[n] for n in saved if n in checked and (tells or draft_files.CODE in saved[n])
    }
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
    release = (await to_thread(room.standing, student)).release
    marked = as_shown(await to_thread(room.result, this), release, {}) if release else None
    return await visit.page(
        "receipt.html",
        receipt=this,
        counts=this == receipts[-1],
        files=files,
        digest=digests.of_submission(draft_files.submission_of(student, files)),
        marked=marked,
        grading=marked and marked.pending == UNGRADED,
        explained=release >= Release.ANSWERS,
        graded_cases=release == Release.EVERYTHING,
    )
