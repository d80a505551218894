"""The Jinja environment of every page. Templates extend `base.html`."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from lemmata.reports.markup import text, typeset
from lemmata.reports.summary import student_summary


def _as_text(value: object) -> object:
    # Escaping stops markup; this stops controls and reordering. Markup is a subclass, and passes.
    return text.visible(value) if type(value) is str else value


@cache
def environment() -> Environment:
    pages = Environment(
        loader=PackageLoader("lemmata.reports"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters.update(
        markdown=typeset.markdown,
        inline=typeset.inline,
        maths=typeset.maths,
        python=typeset.python,
        marks=text.marks,
        worth=text.worth,
        signed=text.signed,
        counted=text.counted,
        one_line=text.one_line,
        moment=text.moment,
        verdict=student_summary.verdict,
        mark=student_summary.mark,
        out_of=student_summary.out_of,
        total=student_summary.total,
        is_open=student_summary.is_open,
        all_correct=student_summary.all_correct,
        display_name=student_summary.display_name,
        ungraded_files=student_summary.ungraded_files,
        mistake=student_summary.mistake,
        headline=student_summary.headline,
        around=student_summary.around,
    )
    return pages


def render(template: str, **context: object) -> str:
    return environment().get_template(template).render(context)
