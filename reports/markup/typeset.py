"""Markdown, LaTeX and Python as HTML that needs no script, font or network.

Whatever the input, the output holds only our own markup. Libraries load on first use.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from lemmata.reports.markup.text import visible

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@lru_cache(maxsize=4096)
def maths(latex: str, display: bool = False) -> Markup:
    """A formula as MathML, or as its source if it cannot be typeset."""
    from lemmata.reports.markup.mathml import mathml

    try:
        return Markup(mathml(latex, display))
    except (ValueError, RecursionError):
        return Markup("<code>{}</code>").format(visible(latex))


def _formula(latex: str, options: dict[str, Any]) -> str:
    return str(maths(latex, options["display_mode"]))


def _fenced(code: str, language: str, _attributes: str) -> str:
    return str(python(code)) if language in ("python", "py") else ""


@cache
def parser() -> "MarkdownIt":
    """The one dialect of Markdown: tables and dollar maths, with no raw HTML or images."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    return (
        MarkdownIt("commonmark", {"html": False, "highlight": _fenced})
        .enable("table")
        .disable("image")
        .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)
    )


@lru_cache(maxsize=4096)
def markdown(text: str) -> Markup:
    """Paragraphs, lists, tables and displayed formulas."""
    return Markup(parser().render(visible(text, None)))


@lru_cache(maxsize=4096)
def inline(text: str) -> Markup:
    """A phrase, with no paragraph around it."""
    return Markup(parser().renderInline(visible(text, None)))


@cache
def _highlighter() -> Callable[[str], str]:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    lexer, formatter = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)
    return lambda code: highlight(code, lexer, formatter)


@lru_cache(maxsize=1024)
def python(code: str) -> Markup:
    """Highlighted code to go inside `<pre>`. No tag spans two lines, so it may be split."""
    return Markup(_highlighter()(visible(code, None)).removesuffix("\n"))
