"""The instructor's pages: the reports that `grade` writes, live, and the controls beside them."""

from asyncio import to_thread
from datetime import UTC, datetime

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response

from lemmata.checker.course import gradebooks
from lemmata.checker.course.release import is_past_for_all
from lemmata.checker.errors import CannotRun
from lemmata.checker.pages import rendering
from lemmata.checker.web.routes.context import Visit
from lemmata.checker.web.services import downloads
from lemmata.checker.web.services.course_service import UNGRADED, Classroom
from lemmata.reports.exports.grades_csv import grades_csv
from lemmata.reports.html.class_page import class_page
from lemmata.reports.html.student_page import student_page
from lemmata.reports.summary.page_names import FOLDER, page_name

REFRESH_SECONDS = 15


def _with_bar(visit: Visit, page: str, live: bool | None = None, grading: int = 0) -> Response:
    bar = rendering.render("class_bar.html", base=visit.site.base, live=live, grading=grading)
    return HTMLResponse(page.replace("<header>", f"<header>{bar}", 1))


async def report(visit: Visit) -> Response:
    results, live = await to_thread(visit.room.results), "paused" not in visit.request.query_params
    grading = sum(student.pending == UNGRADED for student in results.students)
    response = _with_bar(visit, await to_thread(class_page, results), live, grading)
    if live:
        response.headers["Refresh"] = str(REFRESH_SECONDS)
    return response


async def student_report(visit: Visit) -> Response:
    room, wanted = visit.room, f"{FOLDER}/{visit.request.path_params['page']}"
    person = next((p for p in room.people.values() if page_name(p.id) == wanted), None)
    if not person:
        raise HTTPException(404)
    results = await to_thread(room.results, [person.id])
    return _with_bar(visit, await to_thread(student_page, results, results.students[0]))


def _progress(room: Classroom) -> dict[str, object]:
    return {
        "latest": room.latest(),
        "unsubmitted": set(filter(room.has_unsubmitted, room.people)),
        "revoked": room.store.revoked(),
        "closed": bool(room.store.fact("closed")),
    }


async def manage(visit: Visit) -> Response:
    progress = await to_thread(_progress, visit.room)
    past = is_past_for_all(visit.room.deadline, datetime.now(UTC))
    return await visit.page("manage.html", 200, past=past, page_name=page_name, **progress)


async def close_or_reopen(visit: Visit) -> Response:
    await to_thread(visit.room.store.set_fact, "closed", "yes" if visit.text("close") else "")
    return visit.redirect("/class/manage")


async def change_link(visit: Visit) -> Response:
    room = visit.room
    if not (person := room.people.get(visit.text("student"))):
        raise HTTPException(404)
    if visit.text("revoke"):
        await to_thread(room.links.revoke, person)
        return visit.redirect("/class/manage#students")
    link = await to_thread(room.links.renew, person)
    return await visit.page("new_link.html", student=person, link=link)


def _file(name: str, content: bytes) -> Response:
    kind = "application/zip" if name.endswith(".zip") else "text/csv"
    return Response(content, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, kind)


async def grades(visit: Visit) -> Response:
    sheet = await to_thread(lambda: grades_csv(visit.room.results()))
    return _file("grades.csv", sheet.encode("utf-8-sig"))


async def gradebook(visit: Visit) -> Response:
    try:
        content = await to_thread(downloads.platform_gradebook, visit.room)
    except CannotRun as problem:
        raise HTTPException(409, str(problem)) from None
    return _file(gradebooks.file_name(visit.room.roster.platform), content)


async def submissions(visit: Visit) -> Response:
    return _file("submissions.zip", await to_thread(downloads.submissions_zip, visit.room))


async def marking(visit: Visit) -> Response:
    """The class report links to the marking sheet, which only `grade` keeps."""
    return visit.redirect("/class/manage#downloads")
