"""Plain text, Markdown and LaTeX, made fit to show."""
