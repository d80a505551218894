"""Prepares plain text, Markdown and LaTeX for display, and sets up the templates."""
