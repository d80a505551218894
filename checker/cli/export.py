"""`lemmata export`: an assignment in the form that a class or a platform needs."""

import typer

export = typer.Typer(
    help="Write an assignment out for a class or a platform.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
