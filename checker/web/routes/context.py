"""What a page is given to work with: the site, and one person's request."""

import hmac
from asyncio import to_thread
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from lemmata.checker.course.roster import Person
from lemmata.checker.pages import rendering
from lemmata.checker.web import limits
from lemmata.checker.web.services.course_service import Classroom
from lemmata.checker.web.services.draft_service import Desk
from lemmata.checker.web.services.links import INSTRUCTOR

Role = Literal["anyone", "student", "instructor"]

LEARNER = Person("you")  # the one user of practice


def role_of(person: Person) -> Role:
    return "instructor" if person == INSTRUCTOR else "student"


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
