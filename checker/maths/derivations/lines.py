"""Cuts a typed derivation into chains of formulas joined by `=`, leaving out the words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from lemmata.checker.maths.core import TokenKind
from lemmata.checker.maths.core.limits import MAX_CHARACTERS, MAX_STEPS, Unreadable
from lemmata.checker.maths.derivations.markup import without_markup
from lemmata.checker.maths.notation import Names, as_spaces, names_of, word_set

_MINUS = re.compile(r"[ \t]*[-−] ")
_LEFT_OPEN = re.compile(r"[+*/^·×(\[]|[-−][ \t\r]*\n")
_GOES_ON = re.compile(r"[+*/^·×)\]]|[-−] ")
_SPOKEN_OPERATOR = re.compile(r"(?i)\b(?:divided by|multiplied by|take away|less)[\s:]*\Z")
_OPEN_ENDS = tuple("+-−*/^=·×")

_TOKEN = re.compile(
    r"""
      (?P<arrow>   <=+>|=+>|-+>|[⇒⇔⟹⟺→∴]
                 | \\(?:implies|iff|[RL]\w*arrow|rightarrow|to|therefore)\b)
    | (?P<pause>   <-+(?=\s) | ← | ∝ | \\propto\b | :(?!=) | \s(?:--+|—)\s
                 | [.!?]+(?=\s|\Z)(?<![\d)]!) )
    | (?P<unequal> [<>!]=|[<>≤≥≠∈]|\\(?:[lg]eq?|neq?|in)\b )
    | (?P<equals>  :=|==?|~=?|[≈≃≡]|\\(?:approx|equiv|simeq)\b )
    | (?P<comma>   ; | (?<!\\),(?!(?<=\d,)\d) )
    | (?P<line>    \n )
    | (?P<space>   [^\S\n]+ )
    | (?P<word>    (?:i\.e|e\.g|w\.r\.t)\b\.?
                 | [A-Za-z]{2,}(?:['’][a-z]{1,2}|(?:-[a-z]{3,})+)?(?!\.?\w)
                 | [aAI](?=\ [a-z]{3}) )
    | (?P<other>   \\[A-Za-z]+ | \\. | \w+(?:\.\w+)* | . )
    """,
    re.VERBOSE,
)
# English that would otherwise be read as a product of letters, or as a function.
_ENGLISH = word_set(
    "a i am an as at be by do go ie if in is it me my no of ok on or so to up us we "
    "add and for when else otherwise where true none about approx approximately roughly "
    "subtract multiply divide square power sign step negative fraction identity outer choose "
    "max min maximum minimum root dot sigmoid logistic absolute"
)
# After these words a formula is stated. After others it may be only a part of a phrase.
_STATING = word_set(
    "is are was get gets got give gives giving becomes have has leaves leaving yields obtain "
    "so then hence thus therefore now and finally i.e i.e. ie let with where to that"
)
_LINKING = word_set("so then hence thus therefore and which gives giving finally i.e. ie")
_EXPLAINING = word_set("since because as where using with by after when if for note")


@dataclass(frozen=True)
class Piece:
    """A formula, or a name for one."""

    position: int
    text: str
    is_in_phrase: bool = False
    """Whether words run into it, so that it may be less than was meant: `twice x`, `x squared`."""

    @property
    def end(self) -> int:
        return self.position + len(self.text)


@dataclass
class Chain:
    """Pieces joined by `=`, on one line or several."""

    pieces: list[Piece] = field(default_factory=list)
    is_introduced: bool = False
    """Whether words come before it, which may say that it is only a part of the whole."""
    is_remark: bool = False
    """Whether it stands in a remark on the working, such as `(since y² = 1)`."""


@dataclass
class _Token:
    kind: str
    start: int
    end: int


def chains_of(
    typed: str, names: Names, *, lists: bool = False, inequalities: bool = False
) -> list[Chain]:
    """Cut `typed` into chains. `lists` and `inequalities` let a formula hold commas and <."""
    if len(typed) > MAX_CHARACTERS:
        raise Unreadable(f"An answer may have at most {MAX_CHARACTERS} characters.", MAX_CHARACTERS)
    text = without_markup(typed)
    own = re.findall(r"\b([^\W\d_])\s*:?=|=\s*([^\W\d_])\b", text)
    names = names_of((*names.variables, *sorted({a or b for a, b in own})))
    kept = {"comma"} if lists else set()
    found = _Cutter(text, names, kept | {"unequal"} if inequalities else kept).found
    chains = sorted((c for c in found if c.pieces), key=lambda c: c.pieces[0].position)
    pieces = [piece for chain in chains for piece in chain.pieces]
    if len(pieces) > MAX_STEPS:
        message = f"A derivation may have at most {MAX_STEPS} steps."
        raise Unreadable(message, pieces[MAX_STEPS].position)
    for chain in chains:
        first = chain.pieces[0]
        if typed[: first.position].rpartition("\n")[2].strip() == "-":  # a bullet, or a minus
            chain.pieces[0] = replace(first, is_in_phrase=True)
    return chains


def interruptions(typed: str, names: Names) -> list[range]:
    """Find where words may stand in the middle of a formula. Each range covers the lines concerned.

    >>> interruptions("x +\\nand then\\n2x\\n= 3x", names_of(("x",)))
    [range(0, 15)]
    """
    text = without_markup(typed)
    cutter = _Cutter(text, names, set())
    text = re.sub(r"\n\s*(?=[-+*/])", as_spaces, text)  # such a line goes on from the one before
    return [
        range(text.rfind("\n", 0, start) + 1, f"{text}\n".index("\n", end))
        for start, end in cutter.interruptions
    ]


class _Cutter:
    def __init__(self, text: str, names: Names, kept: set[str]) -> None:
        self.text, self.names, self.kept = text, names, kept
        self.closers = _closers(text)
        self.found: list[Chain] = []
        self.interruptions: list[tuple[int, int]] = []
        self._cut(0, len(text), is_remark=False)

    def _cut(self, start: int, end: int, *, is_remark: bool) -> None:
        tokens = list(self._tokens(start, end))
        self._note_interruptions(tokens)
        tokens = self._runs(tokens)
        chain = continued = None  # `continued` is the chain that a line opening with = goes on from
        is_joined = is_introduced = False
        is_explaining = is_remark
        edge = _Token("line", start, start)
        for before, token, after in zip([edge, *tokens], tokens, [*tokens[1:], edge]):
            said = self._said(token)
            is_name = token.kind == "word" and after.kind == "equals" and said[-1] not in _STATING
            if token.kind == "maths" or (is_name and before.kind != "maths"):
                if not (chain and is_joined):
                    chain = Chain([], is_introduced, is_explaining)
                    self.found.append(chain)
                chain.pieces.append(self._piece(before, token, after))
                continued = continued if is_explaining and continued else chain
                is_joined = is_introduced = False
            elif token.kind == "equals" and before.kind == "line":
                # After `put in w = 4α:`, it may go on from either that or the step before.
                chain = continued
                is_joined = not (chain and (chain.is_introduced or chain.pieces[-1].is_in_phrase))
                is_introduced = not is_joined
            elif token.kind == "equals":
                is_joined = chain is not None and chain.pieces[-1].end == before.end
            elif token.kind == "line":
                is_explaining = is_remark
            elif token.kind == "word":
                follows_maths = chain and "\n" not in self.text[chain.pieces[-1].end : token.start]
                if _LINKING & set(said) and not is_remark:
                    is_explaining = False
                elif follows_maths and _EXPLAINING & set(said):
                    is_explaining = True
                is_trailing = follows_maths and after.kind == "line"
                is_introduced = not (is_trailing or set(said) <= _LINKING)
                is_joined = False
            else:
                is_introduced = is_introduced or token.kind in ("pause", "unequal")
                is_joined = False
        if chain and is_joined and len(chain.pieces) == 1:  # a label, with nothing after it
            chain.pieces.clear()

    def _note_interruptions(self, tokens: list[_Token]) -> None:
        """Note words that stand between two pieces of maths which an operator may join."""
        last, has_words = None, False
        for token in tokens:
            has_words |= token.kind == "word"
            if token.kind == "maths" and last and has_words:
                is_open = _LEFT_OPEN.match(self.text, last.end - 1)
                is_spoken = _SPOKEN_OPERATOR.search(self.text, last.end, token.start)
                if is_open or is_spoken or _GOES_ON.match(self.text, token.start):
                    self.interruptions.append((last.end - 1, token.start))
            if token.kind in ("maths", "equals", "arrow"):
                last, has_words = token if token.kind == "maths" else None, False

    def _said(self, token: _Token) -> list[str]:
        return self.text[token.start : token.end].lower().split() if token.kind == "word" else []

    def _piece(self, before: _Token, token: _Token, after: _Token) -> Piece:
        is_led = before.kind == "word" and self._said(before)[-1] not in _STATING
        is_followed = after.kind == "word" and "  " not in self.text[token.end : after.start]
        is_followed = is_followed and self._said(after)[0] not in (_LINKING | _EXPLAINING) - {"and"}
        # A line that opens with "- " may be the rest of the one before.
        is_cut = any(e.kind == "line" and _MINUS.match(self.text, e.end) for e in (before, after))
        is_in_phrase = is_led or is_followed or is_cut or "unequal" in (before.kind, after.kind)
        return Piece(token.start, self.text[token.start : token.end], is_in_phrase)

    def _tokens(self, at: int, end: int) -> Iterator[_Token]:
        """A pair of brackets is one token, unless it holds a remark, which is cut by itself."""
        while at < end and (match := _TOKEN.match(self.text, at, end)):
            kind, stop = match.lastgroup or "", match.end()
            if (closer := self.closers.get(at, end)) < end:
                stop = closer + 1
                if self._is_remark(at, closer):
                    self._cut(at + 1, closer, is_remark=True)
                    kind = "space"
                elif self._has_english(at, closer) and not self.text[at - 1 : at].isalpha():
                    self.interruptions.append((at, closer))  # but `P(error)` is a name
            elif kind in self.kept or (kind == "word" and not self._is_english(match)):
                kind = "other"
            if kind != "space":
                yield _Token("maths" if kind == "other" else kind, at, stop)
            at = stop

    def _is_remark(self, opener: int, closer: int) -> bool:
        before = self.text[:opener].rpartition("\n")[2]
        if self.text[opener] == "{" or before[-1:].strip() or before.rstrip().endswith(_OPEN_ENDS):
            return False
        after = self.text[closer + 1 :]
        if after.startswith("(") or after.lstrip(" \t").startswith((*"+*/^²·×", "- ")):
            return False
        kinds = ("equals", "arrow", "unequal") if closer - opener > 3 else ("equals", "arrow")
        return self._has_english(opener, closer) or bool(self._inside(opener, closer, *kinds))

    def _has_english(self, opener: int, closer: int) -> bool:
        return any(map(self._is_english, self._inside(opener, closer, "word")))

    def _inside(self, opener: int, closer: int, *kinds: str) -> list[re.Match[str]]:
        return [m for m in _TOKEN.finditer(self.text, opener + 1, closer) if m.lastgroup in kinds]

    def _is_english(self, match: re.Match[str]) -> bool:
        word, following = match[0], self.text[match.end() : match.end() + 1]
        if self.names.find(word) or following in ("(", "[", "^", "{", "'", "/"):
            return False
        if word.lower() in _ENGLISH or not word.isalpha():
            return True
        kinds = {piece[:2] for piece in self.names.split(word, called=False)}
        is_spelt_with_e = len(kinds) > 1 and (TokenKind.CONSTANT, "e") in kinds
        is_unknown = any(kind == TokenKind.ERROR for kind, _ in kinds)
        return len(word) > 2 and (is_unknown or is_spelt_with_e)

    def _runs(self, tokens: list[_Token]) -> list[_Token]:
        """Joins neighbours of one kind. Words that an operator works on count as maths."""
        runs: list[_Token] = []
        for token in tokens:
            if runs and runs[-1].kind == token.kind and token.kind in ("word", "line"):
                runs[-1].end = token.end
            else:
                runs.append(token)
        joined: list[_Token] = []
        for token, after in zip(runs, [*runs[1:], None]):
            last = joined[-1] if joined and joined[-1].kind == "maths" else None
            is_owed = last is not None and self.text[last.end - 1] in "+-−*/^·×"
            ahead = self.text[after.start : after.start + 2] if after else ""
            if token.kind == "line" and last and (is_owed or ahead[:1] == "+") and ahead[:1] != "=":
                continue  # a long formula wraps
            ends_line = after is None or after.kind in ("line", "pause")
            if token.kind == "word" and ends_line and last and self.text[: last.end].endswith(" -"):
                last.end = len(self.text[: last.end - 1].rstrip())  # a dash, and then a remark
            elif token.kind == "word" and self._said(token)[-1] not in _STATING:
                is_operand = ahead[:1] in tuple("+*/^²·×") or ahead in ("- ", "− ")
                token = replace(token, kind="maths") if is_owed or is_operand else token
            if last and token.kind == "maths":
                last.end = token.end
            else:
                joined.append(token)
        return joined


def _closers(text: str) -> dict[int, int]:
    """Where each bracket closes. A line that opens with = starts afresh, even inside one."""
    closers, opened = dict[int, int](), list[int]()
    for match in re.finditer(r"[(\[{]|[)\]}]|\n\s*=", text):
        if match[0] in "([{":
            opened.append(match.start())
        elif match[0] not in ")]}":
            opened.clear()
        elif opened:
            closers[opened.pop()] = match.start()
    return closers
