"""Cuts an answer that mixes words and maths into clauses, each with at most one value."""

import re
from dataclasses import dataclass, field
from typing import Literal

from lemmata.checker.grading.typed.informal import words
from lemmata.checker.grading.typed.informal.phrases import INEQUALITY
from lemmata.checker.grading.typed.informal.tokens import OPERATOR_FIRST, Token, outline, tokenise
from lemmata.checker.maths.notation import Names, key

Role = Literal["main", "conclusion", "alternative", "aside", "denied"]

_MAX_NESTING = 3


@dataclass(eq=False)
class Clause:
    """A value with the words around it, such as `the width is 2/5 = 0.4`."""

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

    @property
    def telling_words(self) -> set[str]:
        """Its words, without those that say nothing of which answer is meant."""
        return set(self.words) - words.FILLERS

    @property
    def value(self) -> str:
        return self.members[-1] if self.members else ""

    @property
    def is_asserted(self) -> bool:
        return self.role not in ("aside", "denied")

    @property
    def is_range(self) -> bool:
        is_between = "between" in self.before
        return is_between or any(INEQUALITY.search(outline(member)) for member in self.members)


def clauses_of(text: str, names: Names, *, single: bool) -> list[Clause]:
    """Cut `text` into clauses. `single` says that one value is wanted, not several entries."""
    return _Splitter(names, single).split(text, "main")


class _Splitter:
    """Builds clauses from tokens, one token at a time."""

    def __init__(self, names: Names, single: bool, nesting: int = 0) -> None:
        self._names, self._single, self._nesting = names, single, nesting
        self._clauses: list[Clause] = []
        self._clause = Clause("main")
        self._remarks: list[Clause] = []  # in brackets within the clause; they are put after it
        self._maths: list[str] = []  # of the member being read
        self._pending: list[Token] = []  # the words and names since the last maths
        self._aside = ""  # the word that made the rest of the sentence an aside
        self._label = False  # whether the clause so far names whatever value comes next

    def split(self, text: str, role: Role) -> list[Clause]:
        self._clause.role = role
        self._aside = "(" if role == "aside" else ""
        for token in tokenise(text, self._names, self._single):
            self._feed(token)
        self._begin("main")
        return self._clauses

    def _feed(self, token: Token) -> None:
        word = token.text.lower() if token.kind == "word" else ""
        if token.text in ("AND", "OR", "NOT") and not self._single:  # the names of gates
            self._clause.context.append(word)
        elif token.kind == "maths":
            self._add_maths(token.text)
        elif token.kind == "remark":
            self._add_remark(token.text[1:-1])
        elif token.kind == "equals":
            self._add_equals()
        elif token.kind == "colon" and self._clause.names and self._maths:
            self._begin("main")
        elif token.kind == "colon" or word in words.COPULAS:
            self._add_copula()
        elif words.is_negation(word) or self._clause.role == "denied" and word in ("and", "or"):
            self._begin("denied")
        elif token.kind == "conclusion" or word in words.CONCLUSIONS:
            self._conclude()
        elif word in words.ALTERNATIVES:
            self._begin("aside" if self._aside and word == "or" else "alternative")
        elif token.kind == "stop":
            self._aside = "(" if self._aside == "(" else ""
            self._begin("main")
        elif token.kind == "dash":
            self._pending.append(Token("word", "as"))
        elif token.kind == "comma" or word in ("and", "but"):
            self._begin("main")
        else:
            is_fresh = not (self._pending or self._maths or self._clause.members)
            if word in words.CONCLUDING and is_fresh and self._aside not in ("", "("):
                self._aside, self._clause.role = "", "main"  # `3 after one pass, final 4`
            self._pending.append(Token(token.kind, word or token.text))

    def _conclude(self) -> None:
        """Begin a conclusion. In `4, because … so …` it is still a part of the reason."""
        mains = [clause for clause in self._clauses if clause.members and clause.role != "aside"]
        is_answered = mains and not mains[-1].is_labelled and self._aside in words.REASONS
        if not is_answered and self._aside != "(":
            self._aside = ""
        self._begin("conclusion")

    def _add_maths(self, text: str) -> None:
        is_joined = OPERATOR_FIRST.match(text) and not self._label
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
        """Handle `is` or a colon: `x = 1 f is 0` has two clauses, but `f(1) is 0` has a label."""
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
        spoken = [token.text for token in pending]
        openers = [w for w in spoken if w in words.ASIDE_OPENERS]
        clause = self._clause
        leads = self._is_leading() or (spoken == ["by"] and not is_labelled)
        if openers and not leads:
            cut = spoken.index(openers[0])
            self._pending = pending[:cut]
            self._begin("aside")
            self._aside = self._aside or openers[0]
        else:
            is_described = clause.before or clause.names or is_labelled
            up_to_name = len(pending) - 1 if pending[-1].kind == "name" else len(pending)
            cut = 0 if is_described else up_to_name
            self._pending = pending[:cut]
            is_rival = self._single and not (is_labelled or self._is_leading() or self._aside)
            self._begin("alternative" if is_rival else "main")
        self._pending = pending[cut:]

    def _is_leading(self) -> bool:
        """Whether the clause only sets the scene, as in `when c = 12 the rate is 3`."""
        opening = [*self._clause.before, ""][0]
        return not self._aside and opening in words.ASIDE_OPENERS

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
            if len(remarks) == 1:
                first = remarks[0]
                is_bare = not (first.names or first.telling_words or INEQUALITY.search(text))
                if is_bare and len(first.members) == 1 and not self._aside:
                    first.role = "alternative"  # the value again, as in `608 (600 + 8)`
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
            if has_value and text in words.ASIDE_OPENERS:
                spoken = clause.context
            if kind == "name":
                symbols = clause.context if spoken is clause.context else clause.names
                symbols.append(key(text) or text)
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
