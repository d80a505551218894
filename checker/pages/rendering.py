"""The web app's templates, over the reports' own."""

import base64
import hashlib
from functools import cache

from jinja2 import Environment
from markupsafe import Markup

from lemmata.reports.html import pages
from lemmata.reports.html.student_page import exercise_feedback


def _environment() -> Environment:
    return pages.environment("lemmata.checker.web")


@cache
def _shared() -> dict[str, object]:
    script = _environment().get_template("web/typing.js").render()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return {"script": Markup(script), "script_digest": digest, "feedback": exercise_feedback}


def render(template: str, **context: object) -> str:
    return _environment().get_template(f"web/{template}").render(_shared() | context)
