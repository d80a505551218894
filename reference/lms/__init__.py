"""Least mean squares."""

from lemmata.reference.lms.numeric import lms

__all__ = ["lms"]
