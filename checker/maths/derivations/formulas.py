"""Reads the formulas of a derivation, with the names that the student defines on the way."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from lemmata.checker.maths import shapes
from lemmata.checker.maths.arithmetic import differentiated
from lemmata.checker.maths.core import MAX_CHARACTERS, Kind, Node, TokenKind, Unreadable, Variables
from lemmata.checker.maths.derivations.lines import Chain, Piece
from lemmata.checker.maths.notation import Names, Wanted, has_tight_comma, key, names_of, parse
from lemmata.checker.maths.notation.spelling import BOUNDARY, respelt
from lemmata.checker.maths.notation.tokens import tokens_of
from lemmata.checker.maths.notation.vocabulary import FUNCTIONS, GREEK_NAMES

_NAME = re.compile(r"[^\W\d]\w{0,23}")
_LETTER = re.compile(r"(?<![A-Za-z_])[a-df-z](?![A-Za-z_])")
_NAME_LIKE = re.compile(r"[^\W\d]\w?(?:\([\w, ]+\))?|d\w+ ?/ ?d\w+")
_STAR = re.compile(r"\^?\{?(?:\*|\\star)\}?\Z")


@dataclass(frozen=True)
class ParsedFormula:
    """One reading of a piece."""

    piece: Piece
    text: str
    """The piece, with any name such as `P(agree)` written out."""
    typed: Node
    table: shapes.Table
    """With names written out and derivatives taken."""
    abbreviations: Mapping[str, Node]
    is_sure: bool
    """Whether there is no reason to think that something else was meant."""

    @property
    def names(self) -> set[str]:
        return {name for entry in self.table.entries for name in entry.names()}

    @property
    def is_variable(self) -> bool:
        """Whether it is a single variable, or a power of one."""
        tree = self.typed.children[0] if self.typed.kind == Kind.POWER else self.typed
        return tree.kind == Kind.NAME and tree.text not in self.abbreviations


@dataclass(frozen=True)
class Unread:
    """A piece that could not be read."""

    piece: Piece
    problem: Unreadable
    is_foreign: bool
    """Whether it holds a word or letter that has no meaning here, as against a typing error."""
    has_variable: bool


@dataclass
class Line:
    """A chain whose pieces have been read."""

    chain: Chain
    label: str = ""
    """What the student calls it, without spaces."""
    readings: list[list[ParsedFormula]] = field(default_factory=list)
    """For each piece that can be read, its readings, the usual one first."""
    unread: list[Unread] = field(default_factory=list)


class FormulaReader:
    """Reads pieces as formulas, and remembers the names that earlier lines defined."""

    def __init__(self, variables: Variables, given: Mapping[str, Node], wanted: Wanted) -> None:
        self.variables, self.wanted = variables, wanted
        self.abbreviations = dict(given)
        self.phrases: dict[str, str] = {}  # names that are more than a word, and their formulas
        self.labels: set[str] = set()
        self.doubtful: set[str] = set()  # names with two meanings, or one that may be misread
        self.guessed: set[str] = set()
        self.given = set(given)

    @property
    def names(self) -> Names:
        return names_of((*self.variables, *self.abbreviations))

    def lines(self, chains: Sequence[Chain]) -> list[Line]:
        """Read each chain. A name may be defined after its use, as in `a², where a = m − f`."""
        self._guess_letter(chains)
        for chain in reversed(chains):
            if len(chain.pieces) == 2 and _word(chain.pieces[0].text) not in self.given:
                self._line(chain)
        self.phrases.clear()  # some were formulas, whose names were not yet known
        self.labels.clear()
        self.doubtful.clear()
        return [self._line(chain) for chain in chains]

    def _guess_letter(self, chains: Sequence[Chain]) -> None:
        """If one Greek variable never appears, take an unknown letter for it, such as a for α."""
        text = " ; ".join(piece.text for chain in chains for piece in chain.pieces)
        used = {token.text for token in tokens_of(text[:MAX_CHARACTERS], self.names)}
        missing = [name for name in self.variables if name not in used]
        letters = Counter(c for c in _LETTER.findall(text) if not self.names.find(c))
        for letter, count in letters.most_common(1):
            if len(missing) == 1 and count > 1 and key(missing[0]) in GREEK_NAMES:
                self.abbreviations[letter] = Node(Kind.NAME, text=missing[0])
                self.guessed.add(letter)
                self.given.add(letter)

    def _line(self, chain: Chain) -> Line:
        line, pieces = Line(chain), chain.pieces
        found = [self.read(piece) for piece in pieces]
        name = None
        if len(pieces) > 1 and self._is_label(pieces[0], found[0]):
            name, found = pieces[0].text, found[1:]
            line.label = "".join(name.split())
        elif isinstance(found[-1], Unread) and pieces[1:] and len(_word(pieces[-1].text)) == 1:
            name, found = pieces[-1].text, found[:-1]  # m − f = b
        line.readings = [each for each in found if not isinstance(each, Unread)]
        line.unread = [each for each in found if isinstance(each, Unread)]
        if name and line.readings:
            self._define(name, line.readings[0][0])
        return line

    def _is_label(self, piece: Piece, found: list[ParsedFormula] | Unread) -> bool:
        if isinstance(found, Unread):
            is_marked = re.search(r"['′’|‖]|[+*]$", piece.text) is not None
            return found.is_foreign or not found.has_variable or is_marked
        if any(map(_is_open_derivative, found[0].typed.walk())):
            return True
        if self.wanted == "equations" and found[0].table.entries[0].ungrouped().kind == Kind.NAME:
            return False
        if self.wanted != "equations" and _NAME_LIKE.fullmatch(piece.text):
            return not found[0].is_variable  # `dw`, `f(x)` and `de/dw` are not meant as products
        called = re.fullmatch(r"([^(]+)\([^()]*\)", piece.text)
        is_call = called and self.names.find(_word(called[1])) in self.abbreviations
        is_name = self.names.find(_word(piece.text)) in self.abbreviations
        return bool(is_call or is_name or piece.text in self.phrases)

    def _define(self, name: str, formula: ParsedFormula) -> None:
        if formula.table.shape != (1, 1):
            return
        word = _word(name)
        if word and word.lower() not in FUNCTIONS:
            word = self.names.find(word) or word
            if word in self.variables:
                return
            if word in self.labels or not formula.is_sure:
                self.doubtful.add(word)
            self.labels.add(word)
            self.abbreviations = self.abbreviations | {word: formula.table.entries[0].grouped()}
        elif not name[0].isdigit():
            self.phrases[name] = f"({formula.text})"

    def read(self, piece: Piece) -> list[ParsedFormula] | Unread:
        text = self._written_out(piece.text)
        text = _STAR.sub("", text) if self.wanted == "equations" else text
        try:
            return self._readings(piece, text)
        except Unreadable as problem:
            kinds = set()
            with suppress(Unreadable):
                kinds = {token.kind for token in tokens_of(text, self.names)}
            is_foreign = bool(kinds & {TokenKind.UNKNOWN, TokenKind.ERROR, TokenKind.CONSTANT})
            return Unread(piece, problem, is_foreign, TokenKind.NAME in kinds)

    def _written_out(self, text: str) -> str:
        present = sorted((p for p in self.phrases if p in text), key=len, reverse=True)
        if not present:
            return text
        whole = (re.escape(p) + (r"(?!\w)" if p[-1].isalnum() else "") for p in present)
        return re.sub(rf"(?<![^\W\d])(?:{'|'.join(whole)})", lambda m: self.phrases[m[0]], text)

    def _readings(self, piece: Piece, text: str) -> list[ParsedFormula]:
        wanted: Wanted = "several" if self.wanted == "several" else "scalar"
        comma = wanted == "scalar" and has_tight_comma(text) and not re.search(r"[a-z]{3}\(", text)
        parsed = parse(text, self.names, wanted, decimal_comma=comma, calculus=True)
        if parsed.undeclared:
            raise parsed.undeclared
        if letter := _unexplained_letter(parsed.tree):
            raise Unreadable(self.names.complaint(letter.text), letter.position)
        trees = [parsed.tree, *filter(None, [parsed.other])]
        if any(map(_may_be_one_fraction, parsed.tree.walk())):
            trees.append(parsed.tree.rewritten(_as_one_fraction))
        if text.count("/") == text.count(" / ") == 1:  # the spaces of `y-t / y` may group it
            with suppress(Unreadable):
                grouped = f"({text.replace(' / ', ')/(')})"
                trees.append(parse(grouped, self.names, wanted, calculus=True).certain())
        is_sure = not piece.is_in_phrase and not any(map(self._is_doubtful, parsed.tree.walk()))
        return [
            ParsedFormula(piece, text, tree, self._table(tree), self.abbreviations, is_sure)
            for tree in trees
        ]

    def _table(self, tree: Node) -> shapes.Table:
        if any(node.kind == Kind.RELATION for node in (tree, *tree.children[:1])):
            raise Unreadable("A formula is wanted here.", tree.position)
        return shapes.table(differentiated(tree.substituted(self.abbreviations), self.variables))

    def _is_doubtful(self, node: Node) -> bool:
        """Whether it may be misread: `E(−s)` may be a function, and `i` an index."""
        if _is_open_derivative(node) or (node.kind, node.text) == (Kind.CONSTANT, "i"):
            return True
        if node.kind == Kind.NAME:
            return node.text in self.doubtful | self.guessed
        pairs = zip(node.children, node.children[1:]) if node.kind == Kind.PRODUCT else ()
        following = [b for a, b in pairs if a.text in self.labels]
        return any(b.kind == Kind.GROUP and b.ungrouped().kind != Kind.SUM for b in following)


def _word(name: str) -> str:
    """`name` in its plainest spelling, or "" if it is more than one word."""
    plain = respelt(name)[0].replace(BOUNDARY, "")
    return plain if _NAME.fullmatch(plain) else ""


def _is_open_derivative(node: Node) -> bool:
    """Whether no bracket shows how far it reaches, as in `d/dx 2 ln x + 1`."""
    return node.kind == Kind.DERIVATIVE and node.children[0].kind != Kind.GROUP


def _unexplained_letter(tree: Node) -> Node | None:
    """Find an `e` that is raised to no power. It more likely means an error than 2.718…"""
    bases = {node.children[0] for node in tree.walk() if node.kind == Kind.POWER}
    letters = (node for node in tree.walk() if (node.kind, node.text) == (Kind.CONSTANT, "e"))
    return next((node for node in letters if node not in bases), None)


def _may_be_one_fraction(node: Node) -> bool:
    """Whether it is like `(y − t)/(1 − y) y`, which some write for `(y − t)/((1 − y) y)`."""
    if (node.kind, node.text) != (Kind.PRODUCT, "") or node.children[0].kind != Kind.QUOTIENT:
        return False
    return bool(node.children[0].children[1].names())


def _as_one_fraction(node: Node) -> Node:
    if not _may_be_one_fraction(node):
        return node
    (top, bottom), rest = node.children[0].children, node.children[1:]
    return top / Node(Kind.PRODUCT, [bottom, *rest])
