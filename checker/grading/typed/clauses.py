"""Cuts an answer that mixes words and maths into clauses, each with at most one value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lemmata.checker.grading.typed import words
from lemmata.checker.grading.typed.phrases import INEQUALITY
from lemmata.checker.maths.core.tree import TokenKind
from lemmata.checker.maths.notation.names import Names, key
from lemmata.checker.maths.notation.vocabulary import GREEK

Role = Literal["main", "conclusion", "alternative", "aside", "denied"]

_SIGNS = r"""
      (?P<conclusion> =+> | -+> | [⇒⟹→⟶∴] | \\(?:Rightarrow|implies|therefore|to|rightarrow)\b )
    | (?P<equals>     (?<![<>!])(?::?==?|~=)(?!<) | [≈≃~] | \\approx\b )
    | (?P<stop>       [;\n] | (?:(?<!\.)\.|\?+|(?<![\d)])!+)(?!\S) )
    | (?P<comma>      (?<!\d), | ,(?![\d-]) | & )
    | (?P<colon>      : )
"""
_ANY_SIGN = re.sub(r"P<\w+>", ":", _SIGNS)
_PIECE = re.compile(rf"{_SIGNS} | (?P<maths>(?:(?!{_ANY_SIGN})\S)+)", re.VERBOSE)
_BRACKET = re.compile(r"(?P<open>[(\[{]|\\begin(?=\{))|[)\]}]|\\end\{\w+\*?\}")
_WORD = re.compile(r"[A-Za-z]+(?:'[a-z]+)?|[A-Za-z]{2,}(?:-[a-z]{2,})+")
_NAME = re.compile(r"\\?[^\W\d]\w*(?:_\{\w+\})?[*']?")
_OPERATOR_FIRST = re.compile(r"[-−+±](?!\S)|[*/^×·<>≤≥≠∈%]|!=|\\(?:cdot|times|[lg]eq?)\b")
_OPERATOR_LAST = re.compile(r"(?:[-−+±*/^×·<>≤≥≠∈=√]|\\(?:cdot|times|[lg]eq?))$")
_SPOKEN = words.FAMILIAR | words.CONCLUSIONS | words.ALTERNATIVES | words.COPULAS | {"no"}
_OPENING = words.FILLERS | words.REASONS | words.CIRCUMSTANCES
_FUNCTIONS = frozenset(["ln", "log", "exp", "sqrt", "sin", "cos", "tan", "tanh", "sigmoid"])
_MAX_NESTING = 3


@dataclass(eq=False)
class Clause:
    role: Role
    members: list[str] = field(default_factory=list)
    """The maths between its equals signs. The last is its value."""
    names: list[str] = field(default_factory=list)
    """The symbols that it gives that value to."""
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    """The words on either side of the value."""
    context: list[str] = field(default_factory=list)
    """Words that describe it from further off, as in `2 for the line` and `32 (maximum)`."""
    is_labelled: bool = False
    """Whether `=`, `:` or a word such as `is` stands before its value."""

    @property
    def words(self) -> list[str]:
        return [*self.before, *self.after, *self.context]


class _Piece(NamedTuple):
    kind: str  # a group of `_PIECE`, or "word", "name", "remark" or "dash"
    text: str


def outline(text: str) -> str:
    """`text` with all that stands inside brackets covered up.

    >>> outline("f(1, 2) = [3]")
    'f(####) = [#]'
    """
    covered, depth, start = list(text), 0, 0
    for bracket in _BRACKET.finditer(text):
        if bracket["open"]:
            depth, start = depth + 1, start if depth else bracket.end()
        elif depth and not (depth := depth - 1):
            covered[start : bracket.start()] = "#" * (bracket.start() - start)
    return "".join(covered)


def clauses_of(text: str, names: Names, *, single: bool) -> list[Clause]:
    """`names` are the variables. `single` says that one value is wanted, not several entries."""
    return _Splitter(names, single).split(text, "main")


def _is_prose(text: str, names: Names) -> bool:
    if not _WORD.fullmatch(text) or len(text) == 1 or text in GREEK or text in _FUNCTIONS - _SPOKEN:
        return False
    if names.find(text) or text.lower() in _SPOKEN:
        return not names.find(text)
    is_product = any(kind == TokenKind.NAME for kind, _, _ in names.split(text, called=False))
    return len(text) > 2 and not is_product


def _pieces(text: str, names: Names, single: bool) -> Iterator[_Piece]:
    found = [
        _Piece(match.lastgroup or "", text[match.start() : match.end()])
        for match in _PIECE.finditer(outline(text))
    ]
    last = edge = _Piece("stop", "")
    for piece, following in zip(found, [*found[1:], edge]):
        kind = _kind(last, piece.text, following, names, single) if piece.kind == "maths" else ""
        yield (last := _Piece(kind or piece.kind, piece.text))


def _kind(last: _Piece, text: str, following: _Piece, names: Names, single: bool) -> str:
    """What a run of characters between spaces is, given its neighbours."""
    is_awaited = last.kind == "maths" and bool(_OPERATOR_LAST.search(last.text))
    ends_value = last.kind == "maths" and not is_awaited
    goes_on = following.kind == "maths" and bool(_OPERATOR_FIRST.match(following.text))
    leads_prose = _is_prose(following.text, names)
    if text in ("-", "--", "–", "—") and (leads_prose or following.text in ("a", "I")):
        # In a formula, a noun may be a term that is taken away.
        is_term = names.variables and following.text.lower() not in _OPENING
        return "maths" if is_term else "dash"
    if is_awaited:
        return "maths"
    if _is_prose(text, names) or (text in ("a", "A", "I", "i") and leads_prose):
        return "word"
    if re.fullmatch(r"\(#+\)|\[#+\]", outline(text)):
        inside = re.findall(r"(?<![\w\\])[A-Za-z']+(?![\w(])", text)
        is_remark = "=" in text or any(_is_prose(word, names) for word in inside)
        is_last = following.kind in ("stop", "comma")
        if (is_remark and (ends_value or not goes_on)) or (
            ends_value and is_last and not names.variables and last.text not in _FUNCTIONS
        ):
            return "remark"
    is_symbol = (
        _NAME.fullmatch(text) and text not in (*_FUNCTIONS, "pi", "π") and text.isprintable()
    )
    if is_symbol and not goes_on:
        is_known = all(
            kind != TokenKind.UNKNOWN and kind != TokenKind.ERROR
            for kind, _, _ in _split(text, names)
        )
        is_label = following.kind == "equals" and (not names.variables or not is_known)
        if is_label and not (ends_value and single and not last.text[-1].isdigit()):
            return "name"
        if not is_known and not ends_value and not re.fullmatch(r"\d+[^\W\d]\w*", text):
            return "name"
    return "maths"


def _split(text: str, names: Names) -> list[tuple[TokenKind, str, int]]:
    return names.split(text.lstrip("\\"), called=False)


class _Splitter:
    def __init__(self, names: Names, single: bool, nesting: int = 0) -> None:
        self._names, self._single, self._nesting = names, single, nesting
        self._clauses: list[Clause] = []
        self._clause = Clause("main")
        self._remarks: list[Clause] = []  # in brackets within the clause; they are put after it
        self._maths: list[str] = []  # of the member being read
        self._pending: list[_Piece] = []  # the words and names since the last maths
        self._aside = ""  # the word that made the rest of the sentence an aside
        self._label = False  # whether the clause so far names whatever value comes next

    def split(self, text: str, role: Role) -> list[Clause]:
        self._clause.role = role
        self._aside = "(" if role == "aside" else ""
        for piece in _pieces(text, self._names, self._single):
            self._feed(piece)
        self._begin("main")
        return self._clauses

    def _feed(self, piece: _Piece) -> None:
        word = piece.text.lower() if piece.kind == "word" else ""
        if piece.text in ("AND", "OR", "NOT") and not self._single:  # the names of gates
            self._clause.context.append(word)
        elif piece.kind == "maths":
            self._add_maths(piece.text)
        elif piece.kind == "remark":
            self._add_remark(piece.text[1:-1])
        elif piece.kind == "equals":
            self._add_equals()
        elif piece.kind == "colon" and self._clause.names and self._maths:
            self._begin("main")
        elif piece.kind == "colon" or word in words.COPULAS:
            self._add_copula()
        elif words.is_negation(word) or self._clause.role == "denied" and word in ("and", "or"):
            self._begin("denied")
        elif piece.kind == "conclusion" or word in words.CONCLUSIONS:
            self._conclude()
        elif word in words.ALTERNATIVES:
            self._begin("aside" if self._aside and word == "or" else "alternative")
        elif piece.kind == "stop":
            self._aside = "(" if self._aside == "(" else ""
            self._begin("main")
        elif piece.kind == "dash":
            self._pending.append(_Piece("word", "as"))
        elif piece.kind == "comma" or word in ("and", "but"):
            self._begin("main")
        else:
            is_fresh = not (self._pending or self._maths or self._clause.members)
            if word in words.CONCLUDING and is_fresh and self._aside not in ("", "("):
                self._aside, self._clause.role = "", "main"  # `3 after one pass, final 4`
            self._pending.append(_Piece(piece.kind, word or piece.text))

    def _conclude(self) -> None:
        """In `4, because … so …`, the answer has been given, and the reason goes on."""
        mains = [clause for clause in self._clauses if clause.members and clause.role != "aside"]
        is_answered = mains and not mains[-1].is_labelled and self._aside in words.REASONS
        if not is_answered and self._aside != "(":
            self._aside = ""
        self._begin("conclusion")

    def _add_maths(self, text: str) -> None:
        is_joined = _OPERATOR_FIRST.match(text) and not self._label
        if self._maths and self._pending and not is_joined:
            self._break_at_words(is_labelled=False)
        if self._label:
            self._clause.context += self._clause.members[-1:] + [" ".join(self._maths)]
            self._clause.members, self._maths, self._label = [], [], False
        self._take_pending()
        self._maths.append(text)

    def _add_equals(self) -> None:
        is_next_entry = self._clause.is_labelled and not self._single
        if self._maths and self._pending and (self._pending[-1].kind == "name" or is_next_entry):
            self._break_at_words(is_labelled=True)
        self._take_pending()
        self._end_member()
        self._clause.is_labelled, self._label = True, False

    def _add_copula(self) -> None:
        """In `x = 1 and f is 0` a new clause has begun; in `f(1) is 0` the maths is a label."""
        has_subject = self._pending and self._pending[-1].text not in ("which", "it", "that")
        is_value = self._clause.members or re.fullmatch(r"[-+\d./%]+", "".join(self._maths))
        if self._maths and has_subject and is_value and len(self._pending) <= 2:
            self._break_at_words(is_labelled=True)
        if self._maths and self._pending and self._pending[-1].text == "which":
            self._pending.pop()
            self._begin("aside" if self._aside else "alternative")
        self._take_pending()
        self._label = bool(self._maths)
        self._clause.is_labelled |= not self._maths

    def _break_at_words(self, *, is_labelled: bool) -> None:
        """Words stand between two values. Decide whose they are, and what the second value is."""
        pending, self._pending = self._pending, []
        spoken = [piece.text for piece in pending]
        openers = [w for w in spoken if w in words.REASONS or w in words.CIRCUMSTANCES]
        clause = self._clause
        leads = self._is_leading() or (spoken == ["by"] and not is_labelled)
        if openers and not leads:
            cut = spoken.index(openers[0])
            self._pending = pending[:cut]
            self._begin("aside")
            self._aside = self._aside or openers[0]
        else:
            is_described = clause.before or clause.names or is_labelled
            cut = 0 if is_described else len(pending) - (pending[-1].kind == "name")
            self._pending = pending[:cut]
            is_rival = self._single and not (is_labelled or self._is_leading() or self._aside)
            self._begin("alternative" if is_rival else "main")
        self._pending = pending[cut:]

    def _is_leading(self) -> bool:
        """Whether the clause only sets the scene, as in `when c = 12 the rate is 3`."""
        opening = [*self._clause.before, ""][0]
        return not self._aside and (opening in words.CIRCUMSTANCES or opening in words.REASONS)

    def _add_remark(self, text: str) -> None:
        clause = self._clause
        if not re.search(r"\d", text) and "=" not in text:
            clause.context += words.words_in(text)
        elif self._nesting >= _MAX_NESTING:
            self._add_maths(f"({text})")
        elif not (self._maths or clause.members or self._clauses):  # brackets round the whole
            self._remarks += self._inner(text, clause.role)
        else:
            remarks = self._inner(text, "aside")
            for first in remarks[:1]:
                is_bare = not first.names and set(first.words) <= words.FILLERS
                is_bare = is_bare and not INEQUALITY.search(text)
                is_restated = is_bare and len(first.members) == 1 and not self._aside
                first.role = "alternative" if is_restated and len(remarks) == 1 else first.role
            self._remarks += remarks

    def _inner(self, text: str, role: Role) -> list[Clause]:
        if re.match(r"(?i)\s*or\b", text) and self._aside in ("", "("):
            role = "main"
        return _Splitter(self._names, self._single, self._nesting + 1).split(text, role)

    def _take_pending(self) -> None:
        clause = self._clause
        has_value = bool(self._maths)
        spoken = clause.after if has_value else clause.before
        for kind, text in self._pending:
            if has_value and (text in words.REASONS or text in words.CIRCUMSTANCES):
                spoken = clause.context
            if kind == "name":
                (clause.context if spoken is clause.context else clause.names).append(_symbol(text))
            else:
                spoken.append(text)
        self._pending = []

    def _end_member(self) -> None:
        if self._maths:
            self._clause.members.append(" ".join(self._maths))
        self._maths = []

    def _begin(self, role: Role) -> None:
        self._take_pending()
        self._end_member()
        clause = self._clause
        if clause.members or clause.names or clause.words:
            self._clauses.append(clause)
        elif role == "main" and clause.role in ("conclusion", "alternative"):
            role = clause.role  # as in `so, 4`
        self._clauses += self._remarks
        is_aside = self._aside and role in ("main", "conclusion")
        self._clause, self._remarks = Clause("aside" if is_aside else role), []
        self._label = False


def _symbol(text: str) -> str:
    return key(text) or text
