"""Parses typed text. Nothing typed is ever executed."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lark import Lark, UnexpectedToken

from lemmata.checker.maths.core import Kind, Node, Token, Unreadable
from lemmata.checker.maths.core import TokenKind as T
from lemmata.checker.maths.notation import idioms
from lemmata.checker.maths.notation.builder import Builder
from lemmata.checker.maths.notation.labels import Wanted, with_labels
from lemmata.checker.maths.notation.layout import laid_out
from lemmata.checker.maths.notation.names import RESTATED, Names
from lemmata.checker.maths.notation.remarks import without_numbering
from lemmata.checker.maths.notation.tokens import tokens_of


@dataclass(frozen=True)
class Parse:
    """The tree of a typed answer, and any reason to doubt it."""

    tree: Node
    other: Node | None = None
    """A second reading, as of `1/2x`."""
    doubt: Unreadable | None = None
    """Why there are two readings."""
    undeclared: Unreadable | None = None
    """The first letter that is not a declared variable."""

    def certain(self) -> Node:
        """Return the tree, or raise `Unreadable` if there is any doubt about it."""
        if problem := self.undeclared or self.doubt:
            raise problem
        return self.tree


@cache
def _parser() -> Any:
    """The parser alone. It is fed our own tokens, which depend on the declared variables."""
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=Builder())


def has_tight_comma(text: str) -> bool:
    """Whether `text` may read differently with `decimal_comma`."""
    return re.search(r"\d,\d", text) is not None


@lru_cache(64)  # an answer is compared with the right one, and then with each named mistake
def parse(
    text: str,
    names: Names,
    wanted: Wanted,
    *,
    decimal_comma: bool = False,
    calculus: bool = False,
    subjects: tuple[str, ...] = (),
) -> Parse:
    """Parse `text`, or raise `Unreadable`. Without `calculus`, d/dx is refused.

    `subjects` are the variables that an interval with no name before it may be about.
    """
    text = without_numbering(text) if wanted == "equations" else text
    tokens = tokens_of(text, names)
    for at, token in enumerate(tokens):
        if token.kind == T.DERIVATIVE and not calculus:
            tokens[at] = Token(T.ERROR, RESTATED, token.position)
    if wanted == "equations":
        tokens = idioms.with_intervals_spelt_out(tokens, text, list(subjects))
        tokens = idioms.with_estimates_as_variables(tokens, names)
        tokens = idioms.with_intervals_as_inequalities(tokens)
    else:
        tokens = idioms.with_arrow_as_equals(tokens)
    tokens = with_labels(tokens, text, wanted)
    tokens = idioms.without_idioms(tokens, scalar=wanted != "several")
    undeclared = None
    for token in tokens:
        if token.kind == T.ERROR:
            raise Unreadable(token.text, token.position)
        if token.kind == T.UNKNOWN and not undeclared:
            undeclared = Unreadable(names.complaint(token.text), token.position)
    tokens = laid_out(tokens, several=wanted == "several", decimal_comma=decimal_comma)
    if not tokens:
        raise Unreadable("There is no answer here.", 0)
    tree = _tree(tokens)
    doubts = tree.find(Kind.DOUBT)

    def reading(choice: int) -> Node:
        def choose(node: Node) -> Node:
            if node.kind != Kind.EITHER:
                return node
            if node.children[2].text == "±":  # `1+-2` means ± only where several are wanted
                return node.children[1 if wanted == "several" else 0]
            return node.children[choice]

        return tree.rewritten(choose)

    if doubt := next((node for node in doubts if node.text != "±"), None):
        return Parse(reading(0), reading(1), Unreadable(doubt.text, doubt.position), undeclared)
    return Parse(reading(0) if doubts else tree, undeclared=undeclared)


def _tree(tokens: list[Token]) -> Node:
    parser = _parser().parse_interactive("")
    try:
        for token in tokens:
            parser.feed_token(token)
    except UnexpectedToken:
        message = f"“{token.text}” cannot stand here." if token.text else "This cannot stand here."
        if token.kind in (T.CLOSE, T.COMMA, T.BREAK):
            message = "Something is missing before this."
        raise Unreadable(message, token.position) from None
    try:
        tree: Node = parser.feed_eof()
    except UnexpectedToken:
        message = "The answer stops short: something is missing after this."
        raise Unreadable(message, token.position) from None
    return tree
