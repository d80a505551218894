"""What every request passes: where it comes from, who sent it, how large and how often."""

import hmac
import logging
import sqlite3
from asyncio import to_thread
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from lemmata.checker.errors import CannotRun
from lemmata.checker.web import limits
from lemmata.checker.web.routes.context import Role, Site, Visit, role_of
from lemmata.checker.workers.supervisor import WorkerFailed

LOOPBACK = ("127.0.0.1", "localhost", "::1")
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # each page's <meta> holds the rest
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with none at all, browsers hide a form's Origin too
    "X-Content-Type-Options": "nosniff",
}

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
        if not person or role_of(person) != role:
            whose = "the instructor's" if role == "instructor" else "your"
            raise HTTPException(403, f"Open {whose} private link first, and allow its cookie.")
        visit.person = person
    visit.token = site.signed(f"form {secret}")
    if not _is_from_us(site, request):
        raise HTTPException(403, "This request came from another site.")
    if not site.rates.requests.allows(visit.person.id):
        raise HTTPException(429, limits.TOO_FAST)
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
