"""Working on one exercise: its page, the preview, saving and the feedback."""

import asyncio
import posixpath
import sqlite3
from asyncio import to_thread
from dataclasses import replace

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.responses import Response

from lemmata.checker.course.release import Release
from lemmata.checker.grading.withholding import without_answers
from lemmata.checker.pages import draft_files
from lemmata.checker.pages.draft_files import CODE, Fields, Sheet
from lemmata.checker.web import limits
from lemmata.checker.web.routes.context import Visit

WAIT_SECONDS = 4  # for feedback, before a page says that it is on its way


async def tells_answers(visit: Visit) -> bool:
    """Whether a typed draft may be marked. If not, it is only read back."""
    room = visit.site.room
    return not room or (await to_thread(room.standing, visit.person.id)).release >= Release.ANSWERS


async def _sheet(visit: Visit) -> Sheet:
    desk, exercise = visit.site.desk, visit.request.path_params["exercise"]
    if exercise not in desk.titles:
        raise HTTPException(404)
    return await desk.sheet(visit.person.id, exercise)


def _following(visit: Visit, sheet: Sheet) -> str | None:
    order = visit.site.desk.order
    return next(iter(order[order.index(sheet.id) + 1 :]), None)


async def show(visit: Visit) -> Response:
    desk, student, sheet = visit.site.desk, visit.person.id, await _sheet(visit)
    fields = (await to_thread(desk.drafts, student)).get(sheet.id, {})
    result = None
    if fields and (sheet.function or await tells_answers(visit)):
        result = (await to_thread(desk.store.feedback, student)).get(sheet.id)
        if not result:
            await asyncio.wait([desk.check(student, sheet.id)], timeout=WAIT_SECONDS)
            result = (await to_thread(desk.store.feedback, student)).get(sheet.id)
        if not result:
            # The address must change, or a browser would only scroll to its anchor.
            waited = 2 if visit.request.query_params.get("waited") == "1" else 1
            return await visit.page("checking.html", 202, sheet=sheet, waited=waited)
        if "answers" not in visit.request.query_params:
            result = without_answers(result)
    info = result and await desk.info(student, sheet.id)
    previews = {
        box.name: await desk.preview(student, sheet.id, box.name, fields[box.name])
        for box in sheet.boxes
        if box.is_maths and box.name in fields
    }
    return await _form(visit, sheet, fields, result=result, info=info, previews=previews)


async def _form(
    visit: Visit, sheet: Sheet, fields: Fields, status: int = 200, **context: object
) -> Response:
    desk, room, student = visit.site.desk, visit.site.room, visit.person.id
    checks = bool(sheet.function) or await tells_answers(visit)
    if not checks:
        sheet = replace(sheet, hints=sheet.hints[:1])  # the later ones come close to the answer
    defaults: dict[str, object] = {"result": None, "info": None, "previews": {}, "problem": ""}
    return await visit.page(
        "exercise.html",
        status,
        sheet=sheet,
        fields=fields,
        checks=checks,
        upload_bytes=limits.UPLOAD_BYTES,
        points=desk.titles[sheet.id].points,
        following=desk.titles.get(_following(visit, sheet) or ""),
        clashes=desk.clashes(sheet.id, fields.get(CODE, "")),
        functions=desk.functions,
        import_line=draft_files.import_line,
        standing=room and await to_thread(room.standing, student),
        unsubmitted=room and await to_thread(room.has_unsubmitted, student),
        revealed="answers" in visit.request.query_params,
        **defaults | context,
    )


async def save(visit: Visit) -> Response:
    """Whatever is refused comes back in its box, so that nothing typed is lost."""
    desk, student, sheet = visit.site.desk, visit.person.id, await _sheet(visit)
    typed = {
        box.name: draft_files.tidy(visit.text(f"part-{box.name}"), box.kind) for box in sheet.boxes
    }
    fields = typed if sheet.boxes else {CODE: draft_files.tidy(visit.text("code"))}
    if not visit.site.rates.saves.allows(student):
        return await _form(visit, sheet, fields, 429, problem=limits.TOO_FAST)
    upload, kept = visit.form.get("file"), fields
    if sheet.function and isinstance(upload, UploadFile) and upload.filename:
        name = posixpath.basename(upload.filename.replace("\\", "/"))[-100:]
        code, problem = await desk.code_in(student, sheet, name, await upload.read())
        if problem:
            return await _form(visit, sheet, fields, 422, problem=problem)
        kept = {CODE: draft_files.tidy(code)}
    most = limits.CODE_CHARACTERS if sheet.function else limits.ANSWER_CHARACTERS
    if any(len(text) > most for text in kept.values()):
        problem = f"A box holds at most {most:,} characters."
        return await _form(visit, sheet, fields, 413, problem=problem)
    kept = {name: text for name, text in kept.items() if text not in ("", sheet.starter.rstrip())}
    try:
        await desk.writer.run(desk.save, student, sheet.id, kept)
    except sqlite3.OperationalError as error:
        problem = f"The server could not store it ({error}). Keep a copy, and try again."
        return await _form(visit, sheet, fields, 503, problem=problem)
    return visit.redirect(f"/exercise/{sheet.id}#feedback")


async def preview(visit: Visit) -> Response:
    if not visit.site.rates.previews.allows(visit.person.id):
        raise HTTPException(429, limits.TOO_FAST)
    sheet, part, text = (
        await _sheet(visit),
        visit.text("part"),
        draft_files.tidy(visit.text("text")),
    )
    if part not in (box.name for box in sheet.boxes if box.is_maths):
        raise HTTPException(404)
    if len(text) > limits.ANSWER_CHARACTERS:
        raise HTTPException(413)
    read = text and await visit.site.desk.preview(visit.person.id, sheet.id, part, text)
    return await visit.page("preview.html", read=read)
