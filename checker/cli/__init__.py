"""The `lemmata` command. Each subcommand imports what it needs when it runs, to start quickly."""

import typer

from lemmata.checker.cli.verify import verify

app = typer.Typer(
    help="A verified reference and exercise checker for the mathematics of machine learning.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(verify)


@app.callback()
def _subcommands() -> None:
    """Without a callback, typer would run a lone command under no name."""


def main() -> None:
    app()
