"""Parses typed text into a tree, and prints a tree as LaTeX."""

from lemmata.checker.maths.notation.labels import Wanted
from lemmata.checker.maths.notation.names import Names, key, names_of, plain_name
from lemmata.checker.maths.notation.parser import Parse, has_tight_comma, parse
from lemmata.checker.maths.notation.remarks import as_line_break, as_spaces
from lemmata.checker.maths.notation.spelling import respelt
from lemmata.checker.maths.notation.typeset import latex
from lemmata.checker.maths.notation.vocabulary import word_set, words
