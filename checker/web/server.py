"""Puts the pages together, and runs them until stopped."""

import asyncio
import signal
import socket
from collections.abc import Callable
from contextlib import closing, suppress

import python_multipart  # noqa: F401  Starlette would miss it only at the first form.
import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route

from lemmata.checker.course.roster import read_roster
from lemmata.checker.errors import CannotRun
from lemmata.checker.web import limits
from lemmata.checker.web.config import ServerConfig
from lemmata.checker.web.routes import exercise as exercise_pages
from lemmata.checker.web.routes import instructor, sign_in, student
from lemmata.checker.web.routes.context import Site
from lemmata.checker.web.routes.guards import route
from lemmata.checker.web.services.course_service import Classroom
from lemmata.checker.web.services.draft_service import Desk
from lemmata.checker.web.services.store import Store

STOPPING_SECONDS = 5


def _routes(site: Site) -> list[Route]:
    exercise = "/exercise/{exercise}"
    with_file = limits.FORM_BYTES + limits.UPLOAD_BYTES
    everywhere = [
        route(site, "GET", "/", "student", student.home),
        route(site, "GET", exercise, "student", exercise_pages.show),
        route(site, "POST", exercise, "student", exercise_pages.save, with_file),
        route(site, "POST", f"{exercise}/preview", "student", exercise_pages.preview),
    ]
    if not site.room:
        return everywhere
    return [
        *everywhere,
        route(site, "GET", "/link/{secret:path}", "anyone", sign_in.follow_link),
        route(site, "GET", "/no-such-link", "anyone", sign_in.no_such_link),
        route(site, "POST", "/submit", "student", student.submit),
        route(site, "GET", "/submission/{number:int}", "student", student.receipt),
        route(site, "POST", "/sign-out", "student", sign_in.sign_out),
        *(
            route(site, method, f"/class/{path}", "instructor", handler)
            for method, path, handler in [
                ("GET", "", instructor.report),
                ("GET", "students/{page}", instructor.student_report),
                ("GET", "manage", instructor.manage),
                ("GET", "grades.csv", instructor.grades),
                ("GET", "gradebook.csv", instructor.gradebook),
                ("GET", "submissions.zip", instructor.submissions),
                ("GET", "marking.csv", instructor.marking),
                ("POST", "close", instructor.close_or_reopen),
                ("POST", "link", instructor.change_link),
                ("POST", "sign-out", sign_in.sign_out),
            ]
        ),
    ]


def serve(
    config: ServerConfig,
    host: str,
    port: int,
    url: str,
    workers: int,
    announce: Callable[[str], None],
) -> None:
    """`announce` is given the address, once requests will be answered."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise CannotRun(f"Cannot listen: {error.strerror}. Try another --port.") from None
    # asyncio sets this only on its own sockets. Without it, each reply's body waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url = url or f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    # Uvicorn stops on either signal and then raises it again; the workers must still be closed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listener, suppress(KeyboardInterrupt):
        asyncio.run(_run(config, listener, url, workers, announce))


async def _run(
    config: ServerConfig,
    listener: socket.socket,
    url: str,
    workers: int,
    announce: Callable[[str], None],
) -> None:
    roster = config.roster and read_roster(config.roster)
    with closing(Store(config.database)) as store, closing(Desk(config, store, workers)) as desk:
        config.cases.mkdir(0o700, exist_ok=True)
        room = Classroom(desk, roster) if roster else None
        if room:
            await room.open(url)
        else:
            desk.start(desk.warm_reader())
        configuration = uvicorn.Config(
            Starlette(routes=_routes(Site(desk, room, url))),
            access_log=False,  # it would hold the links
            log_level="warning",
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=STOPPING_SECONDS,
        )
        announce(url)
        await uvicorn.Server(configuration).serve([listener])
