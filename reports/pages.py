"""The Jinja environment of every page. Templates extend `base.html`."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from lemmata.reports import standing, text, typeset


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
        verdict=standing.verdict,
        mark=standing.mark,
        out_of=standing.out_of,
        total=standing.total,
        is_open=standing.is_open,
        all_correct=standing.all_correct,
        display_name=standing.display_name,
        ungraded_files=standing.ungraded_files,
        mistake=standing.mistake,
        headline=standing.headline,
        around=standing.around,
    )
    return pages


def render(template: str, **context: object) -> str:
    return environment().get_template(template).render(context)
