"""Figures and short phrases about a student or a class, which all renderers share."""
