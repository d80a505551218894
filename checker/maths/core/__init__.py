"""What every other part of `maths` builds on: tokens, the tree, and the limits on their size."""

from lemmata.checker.maths.core.limits import MAX_CHARACTERS, MAX_PRECISION, WORK, Unreadable
from lemmata.checker.maths.core.tree import Kind, Node, Token, TokenKind, Variables, call, number
