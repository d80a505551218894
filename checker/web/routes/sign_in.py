"""Coming in by a private link, and signing out."""

from asyncio import to_thread

from starlette.responses import Response

from lemmata.checker.web.routes.context import Visit, role_of


async def follow_link(visit: Visit) -> Response:
    """Moves the secret into a cookie, so that no page's address, and so no Referer, holds it."""
    site, secret = visit.site, visit.request.path_params["secret"]
    person = await to_thread(visit.room.links.holder, secret)
    if not person:
        return visit.redirect("/no-such-link")
    role = role_of(person)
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
    visit.token = ""
    response = await visit.notice(200, "Signed out", "Open your private link to come back.")
    response.delete_cookie(visit.site.cookie(role_of(visit.person)), path=f"{visit.site.base}/")
    return response
