"""What every request passes: where it comes from, who sent it, how large and how often."""

import hmac
import logging
import sqlite3
from asyncio import to_thread
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from lemmata.checker.course.roster import Person
from lemmata.checker.errors import CannotRun
from lemmata.checker.web import limits, rendering
from lemmata.checker.web.classroom import Classroom
from lemmata.checker.web.desk import Desk
from lemmata.checker.web.links import INSTRUCTOR
from lemmata.checker.web.workers import WorkerFailed

Role = Literal["anyone", "student", "instructor"]

LOOPBACK = ("127.0.0.1", "localhost", "::1")
LEARNER = Person("you")  # the one user of practice
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # each page's <meta> holds the rest
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with none at all, browsers hide a form's Origin too
    "X-Content-Type-Options": "nosniff",
}
TOO_FAST = "That was too many requests. Wait a few seconds, and try again."


@dataclass
class Site:
    desk: Desk
    room: Classroom | None  # None for practice
    url: str  # as people reach it, with no slash at the end
    rates: limits.Rates = field(default_factory=limits.Rates)

    @property
    def base(self) -> str:
        return urlsplit(self.url).path

    def signed(self, text: str) -> str:
        return hmac.new(self.desk.store.secret.encode(), text.encode(), "sha256").hexdigest()

    def cookie(self, role: Role) -> str:
        """Browsers share cookies between ports, so each database names its own."""
        return f"lemmata-{role}-{self.signed('cookie')[:8]}"


@dataclass
class Visit:
    site: Site
    request: Request
    person: Person = LEARNER
    token: str = ""  # proves that a form is from one of this person's own pages
    form: FormData = field(default_factory=FormData)

    @property
    def room(self) -> Classroom:
        if not self.site.room:
            raise HTTPException(404)
        return self.site.room

    def text(self, name: str) -> str:
        return ", ".join(value for value in self.form.getlist(name) if isinstance(value, str))

    def redirect(self, path: str) -> Response:
        return RedirectResponse(self.site.base + path, 303)

    async def page(self, template: str, status: int = 200, **context: object) -> Response:
        context |= {"base": self.site.base, "token": self.token, "person": self.person}
        context |= {"room": self.site.room, "title": self.site.desk.assignment.settings.title}
        return HTMLResponse(await to_thread(rendering.render, template, **context), status)

    async def notice(self, status: int, heading: str, text: str) -> Response:
        return await self.page("notice.html", status, heading=heading, text=text)


Handler = Callable[[Visit], Awaitable[Response]]


def route(
    site: Site, method: str, path: str, role: Role, handler: Handler, size: int = limits.FORM_BYTES
) -> Route:
    async def endpoint(request: Request) -> Response:
        if not _is_for_us(site, request):
            return Response(f"This server is at {site.url}/", 421, HEADERS, "text/plain")
        visit = Visit(site, request)
        try:
            await _admit(visit, role, size)
            response = await handler(visit)
        except HTTPException as refusal:
            text = "There is no such page." if refusal.detail == "Not Found" else refusal.detail
            response = await visit.notice(refusal.status_code, "That did not work", text)
        except ClientDisconnect:
            response = Response(status_code=400)
        except (sqlite3.OperationalError, OSError, WorkerFailed, CannotRun) as error:
            logging.getLogger("lemmata").error("A request failed: %s", error)
            text = "The server could not do this, so do not count on it. Go back and try again."
            response = await visit.notice(503, "That did not work", text)
        finally:
            await request.close()
        response.headers.update(HEADERS)
        return response

    return Route(site.base + path, endpoint, methods=[method])


def _is_for_us(site: Site, request: Request) -> bool:
    """Another site's name may resolve to this machine, which would make its scripts our own."""
    try:
        name = urlsplit(f"//{request.headers.get('host', '')}").hostname
    except ValueError:
        return False
    return name in (*LOOPBACK, urlsplit(site.url).hostname)


async def _admit(visit: Visit, role: Role, size: int) -> None:
    site, request, secret = visit.site, visit.request, ""
    if role == "anyone":
        return
    if site.room:
        secret = request.cookies.get(site.cookie(role), "")
        person = await to_thread(site.room.links.holder, secret)
        if not person or (person == INSTRUCTOR) != (role == "instructor"):
            whose = "the instructor's" if role == "instructor" else "your"
            raise HTTPException(403, f"Open {whose} private link first, and allow its cookie.")
        visit.person = person
    visit.token = site.signed(f"form {secret}")
    if not _is_from_us(site, request):
        raise HTTPException(403, "This request came from another site.")
    if not site.rates.requests.allows(visit.person.id):
        raise HTTPException(429, TOO_FAST)
    if request.method == "POST":
        await _read_form(visit, size)


async def _read_form(visit: Visit, size: int) -> None:
    request = visit.request
    if "transfer-encoding" in request.headers:
        raise HTTPException(411, "A form must state its length.")
    if int(request.headers.get("content-length", 0)) > size:
        text = f"That is too large: a file may hold {limits.UPLOAD_BYTES // 2**20} MB. Go back."
        raise HTTPException(413, text)
    visit.form = await request.form(max_files=1, max_fields=200)
    if not hmac.compare_digest(visit.text("token").encode(errors="replace"), visit.token.encode()):
        text = "This page is out of date. Go back, copy what you typed, and reload it."
        raise HTTPException(403, text)


def _is_from_us(site: Site, request: Request) -> bool:
    """Another site may link to a page, but not send a form, nor load a page as a picture."""
    if request.method != "POST" and request.headers.get("sec-fetch-dest", "document") == "document":
        return True
    ours = "{0.scheme}://{0.netloc}".format(urlsplit(site.url))
    origins = None, ours, f"http://{request.headers['host']}"
    fetched_by = request.headers.get("sec-fetch-site", "same-origin")
    return request.headers.get("origin") in origins and fetched_by in ("same-origin", "none")


async def follow_link(visit: Visit) -> Response:
    """Moves the secret into a cookie, so that no page's address, and so no Referer, holds it."""
    site, secret = visit.site, visit.request.path_params["secret"]
    person = await to_thread(visit.room.links.holder, secret)
    if not person:
        return visit.redirect("/no-such-link")
    role: Role = "instructor" if person == INSTRUCTOR else "student"
    response = visit.redirect("/class/" if role == "instructor" else "/")
    secure = site.url.startswith("https:")
    response.set_cookie(
        site.cookie(role), secret, path=f"{site.base}/", secure=secure, httponly=True
    )
    return response


async def no_such_link(visit: Visit) -> Response:
    text = "Check that you copied all of it. If it was replaced, ask your instructor for a new one."
    return await visit.notice(403, "This link does not work", text)


async def sign_out(visit: Visit) -> Response:
    role: Role = "instructor" if visit.person == INSTRUCTOR else "student"
    visit.token = ""
    response = await visit.notice(200, "Signed out", "Open your private link to come back.")
    response.delete_cookie(visit.site.cookie(role), path=f"{visit.site.base}/")
    return response
