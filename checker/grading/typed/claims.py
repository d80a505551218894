"""Finds the answer among the words and working around it.

The choice rests on the wording and on the shape of what is asked for, never on which value is
right. So an answer that mentions the right value on the way to a wrong one gains nothing.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import sympy as sp

from lemmata.checker.grading.typed import words
from lemmata.checker.grading.typed.clauses import Clause, clauses_of, outline
from lemmata.checker.grading.typed.entries import entries_of, gathered, places_named
from lemmata.checker.grading.typed.phrases import (
    INEQUALITY,
    in_symbols,
    with_squares_as_sides,
    without_bound,
)
from lemmata.checker.maths import Unreadable, read, shapes
from lemmata.checker.maths.core.limits import MAX_CHARACTERS, MAX_ITEMS
from lemmata.checker.maths.notation.names import key, names_of
from lemmata.checker.maths.notation.parser import parse
from lemmata.checker.maths.reading import values_in
from lemmata.exercises.kit import Formula, Number, Witness

Valued = Formula | Number | Witness

UNCLEAR = "It is not clear which value is your answer. Give it alone, without words or working."
HEDGED = "Give one answer that you stand by, without doubts or alternatives."

_ASSERTED = ("main", "conclusion", "alternative")
_NUMERAL = re.compile(r"[-+−]?[\d.,/]+%?|[(\[][-+−\d.,/ ]+[)\]]")
_SYMBOL = re.compile(r"\\?[^\W\d_]+(?:_?\{?\d+\}?)?")
_RETRACTED = re.compile(r"\bno\b\s*(?:[,!.]|-?\d|it\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Claims:
    answers: Sequence[str] = ()
    """In plain maths, all that is offered as the answer. Each must be right."""
    mentioned: Sequence[str] = ()
    """Whatever else might have been meant as the answer. If one is right, a person must look."""
    defines: Mapping[str, Any] = field(default_factory=dict)
    """The student's own abbreviations."""
    is_sure: bool = False
    """Whether enough was understood to call the answer wrong, if it is."""
    doubt: str = UNCLEAR
    """What to tell the student where it was not."""


@lru_cache(1024)  # each answer meets the right value, and then every mistaken one
def claims_in(text: str, part: Valued, statement: str) -> Claims:
    if len(text) > MAX_CHARACTERS:
        return Claims()
    return _Finder(part, statement).claims(text)


def _symbols_in(markdown: str) -> list[str]:
    """The names in each formula of a statement or prompt."""
    formulas = " ".join(re.findall(r"\$+([^$]+)\$+", markdown))
    return [key(name) for name in _SYMBOL.findall(formulas)]


class _Finder:
    def __init__(self, part: Valued, statement: str) -> None:
        self._part = part
        self._variables = dict(getattr(part, "variables", {}))
        self._names = names_of((*self._variables, *getattr(part, "defines", ())))
        self._familiar = words.FAMILIAR | {
            *words.words_in(f"{statement} {part.prompt} {part.name}")
        }
        self._familiar |= {*part.components}
        self._components = [key(name) for name in part.components]
        # What the part asks for is known by its name, or by the symbol that its prompt leads with.
        leading = _symbols_in("".join(re.findall(r"^[^$]*\$[^$=]*\$", part.prompt)))[:1]
        self._titles = {*words.words_in(part.name), *words.CONCLUDING} - {"from", "of"}
        self._titles |= {*re.findall(r"\b(?:larg|great|small)est\b", part.prompt)}
        self._subjects = {*leading, key(part.name)}
        self._others = {*_symbols_in(statement)} - {*_symbols_in(part.prompt), *self._subjects}
        value = part.expected
        value = sp.Tuple(*value) if isinstance(value, list | tuple) else sp.S(value)
        self._relations = 0 if isinstance(value, sp.Expr) else len(value.atoms(sp.Rel))
        self._is_set = isinstance(value, sp.Set)
        member = next(iter(value), 0) if self._is_set else value
        self._size = len(member) if isinstance(member, sp.MatrixBase | sp.Tuple) else 1
        self._width = member.cols if isinstance(member, sp.MatrixBase) and member.rows > 1 else 1

    def claims(self, typed: str) -> Claims:
        part = self._part
        text = in_symbols(typed, numeric=not self._variables)
        if isinstance(part, Number) and part.side:
            text = with_squares_as_sides(text)
        if isinstance(part, Witness):  # what an example gives is its check, not the answer
            text = re.sub(r"\b(?:gives|giving|makes|making)\b", "since", text)
        is_single = self._size == 1 and not self._is_set
        clauses = clauses_of(text, self._names, single=is_single)
        if len(clauses) > 2 * MAX_ITEMS:
            return Claims()
        if not isinstance(part, Witness) and not self._relations:
            for clause in clauses:
                clause.members = [without_bound(part, member) for member in clause.members]
        if self._relations:
            found = self._system(clauses)
        elif self._is_set or self._width > 1:
            found = self._rows(clauses)
        else:
            found = self._value(clauses) if is_single else self._vector(clauses)
        mentioned = list(dict.fromkeys([*found.mentioned, *self._mentioned(clauses)]))
        if words.HEDGE.search(text) or _RETRACTED.search(text):
            return Claims(mentioned=mentioned, doubt=HEDGED)
        return replace(found, mentioned=mentioned[:MAX_ITEMS])

    def _mentioned(self, clauses: list[Clause]) -> Iterator[str]:
        for clause in clauses:
            for member in [*clause.members, *clause.context]:
                yield member
                if not self._variables:  # a dash or `!` may be punctuation, and `<` a bound
                    yield from re.split(rf"(?:^| )[-–—] | (?=\()|!$|{INEQUALITY.pattern}", member)

    # What is asked for decides how the clauses are put together.

    def _value(self, clauses: list[Clause]) -> Claims:
        defines = self._definitions(clauses)
        rest = [clause for clause in clauses if not defines.keys() & clause.names]
        found = self._chosen(rest, self._may_be_answer, self._with_working)
        cases = [c for c in clauses if c.role == "aside" and c.members]
        is_by_cases = self._variables and cases[1:] and any(map(_is_range, cases))
        return Claims() if is_by_cases else replace(found, defines=defines)

    def _vector(self, clauses: list[Clause]) -> Claims:
        """Given whole, or entry by entry. If it is given in both ways, the later one counts."""
        whole = self._chosen(clauses, self._is_whole, self._with_working)
        pieces = [c for c in clauses if self._is_piece(c)]
        last = next((c for c in reversed(pieces) if c.members and c.role != "aside"), None)
        if last is None:
            return whole
        later = clauses[clauses.index(last) :]
        if any(c.role in _ASSERTED and self._is_whole(c) for c in later):
            return whole
        own = [c for c in _segment(clauses, last) if c in pieces]
        mains = [c for c in own if c.role != "aside"]
        named = [c for c in pieces if c.members and places_named(c, self._components)]
        with_asides = [c for c in own if c.role != "aside" or c in named]
        # An entry that is named more than once was worked out in steps.
        latest = {tuple(places_named(c, self._components)): c for c in named if c.role != "aside"}
        steps = [c for c in latest.values() if c not in mains]
        described = [c for c in mains if c in named or not (c.names or c.words)]
        is_first = described == mains[: len(described)]  # as in `x = 6, y = 3, area 18`
        for group in (mains, with_asides, steps + with_asides, described * is_first):
            if entries := gathered(group, self._components, self._size):
                if any(c.role == "alternative" for c in later + group) or self._is_altered(group):
                    return Claims()
                return self._listed(entries, group, whole)
        return replace(whole, is_sure=False)

    def _listed(self, entries: list[str], group: list[Clause], whole: Claims) -> Claims:
        by_name = sorted((c for c in group if c.members), key=lambda c: (c.names, c.words))
        resorted = [entry for clause in by_name for entry in entries_of(clause.members[-1])]
        is_described = any(c.names or set(c.words) - words.FILLERS for c in group[1:])
        unnamed = is_described and not all(places_named(c, self._components) for c in group)
        others = [_tuple(resorted), _tuple(entries[::-1])] if unnamed else []
        is_dashed = any(re.match(r"[-–—] ", entry) for entry in entries)
        return Claims([_tuple(entries)], [*whole.answers, *others], is_sure=not is_dashed)

    def _rows(self, clauses: list[Clause]) -> Claims:
        """A matrix or a set, given whole or a row at a time."""
        width = self._size if self._is_set else self._width
        whole = Claims()
        if not self._is_set:
            whole = self._chosen(clauses, self._is_whole, self._with_working)
        if whole.answers:
            return whole
        valued = [c for c in clauses if c.members and c.role != "denied"]
        asserted = [c for c in valued if c.role != "aside"]
        rows = [c for c in valued if self._count(c.members[-1]) in range(width, MAX_ITEMS, width)]
        rows = [c for c in rows if not self._is_beside_the_point(c) or self._width > 1]
        if self._is_altered(asserted) or any(
            c.role == "alternative" and not self._is_set for c in valued
        ):
            return Claims()
        if self._is_set and rows:
            spoken = {word for clause in clauses for word in clause.words}
            is_sure = len(rows) == len(valued) and spoken <= words.FILLERS - {"all", "each"}
            return Claims([", ".join(c.members[-1] for c in rows)], is_sure=is_sure)
        if self._is_set:
            return replace(self._vector(clauses), is_sure=False)
        mains = [c for c in rows if c.role != "aside"]
        last = _segment(clauses, asserted[-1]) if asserted else []
        for group in (mains, [c for c in last if c.members and c.role in _ASSERTED]):
            entries = [entry for clause in group for entry in entries_of(clause.members[-1])]
            if self._fits_rows(len(entries)):
                table = [_tuple(entries[at : at + width]) for at in range(0, len(entries), width)]
                return Claims([f"[{', '.join(table)}]"], is_sure=group is mains)
        return Claims()

    def _system(self, clauses: list[Clause]) -> Claims:
        if self._relations == 1:
            return self._chosen(clauses, lambda c: bool(self._relation(c)), self._relation)
        stated = [c for c in clauses if c.role != "denied" and self._relation(c)]
        mains = [c for c in stated if c.role != "aside"]
        used = mains if len(mains) >= self._relations else stated
        if not used or any(c.role == "alternative" for c in used) or self._is_altered(used):
            return Claims()
        unread = [c for c in clauses if c.is_labelled or _is_range(c) if not self._relation(c)]
        is_sure = len(used) == self._relations or not (unread or len(used) > self._relations)
        return Claims([", ".join(map(self._relation, used))], is_sure=is_sure)

    # Choosing among the clauses that could each be the whole answer.

    def _chosen(
        self, clauses: list[Clause], fits: Callable[[Clause], bool], spelt: Callable[[Clause], str]
    ) -> Claims:
        fitting = [c for c in clauses if c.role in _ASSERTED and fits(c)]
        fitting = [c for c in fitting if not self._is_beside_the_point(c)] or fitting
        if not fitting:
            return Claims()
        segment = _segment(clauses, fitting[-1])
        offered = [c for c in fitting if c in segment]
        mains = [c for c in offered if c.role != "alternative"] or offered
        titled = [c for c in mains if self._is_titled(c)]
        answer = (titled or mains)[-1]
        later = clauses[clauses.index(answer) + 1 :]
        rivals = [c for c in offered if c is not answer and self._is_rival(c, answer, later)]
        # `14 with 2 on each side = 18` goes on with the sum.
        rivals += [c for c in later[:2] if c.role == "aside" and fits(c) and _is_sum(c, later[0])]
        answers = [spelt(clause) for clause in (answer, *rivals)]
        denied = {c.members[-1] for c in clauses if c.role == "denied" and c.members}
        is_open = any(
            (c.role == "alternative" and not fits(c) and self._is_another(c))
            or (c.role in _ASSERTED and not c.members and words.ARITHMETIC & {*c.before})
            for c in later
        )
        if is_open or self._is_altered([answer, *rivals]) or answer.members[-1] in denied:
            return Claims()
        earlier = [c.members[-1] for c in fitting if c is not answer]
        if earlier and self._is_rough(answer):  # `1/112, so about 1%`
            answers.append(earlier[-1])
        is_last = not any(c.members and c.role in _ASSERTED and not fits(c) for c in later)
        return Claims(answers, is_sure=is_last) if all(answers) else Claims()

    def _is_rival(self, clause: Clause, answer: Clause, later: list[Clause]) -> bool:
        """Whether it is offered as the answer too, rather than as a step or a comment."""
        if "alternative" in (clause.role, answer.role) or self._is_titled(clause):
            return not (clause.members[1:] and clause.role != "alternative")
        description = (clause.names, set(clause.words) - words.FILLERS)
        is_bare = not any(description)
        if clause in later:
            return is_bare
        is_alike = description == (answer.names, set(answer.words) - words.FILLERS)
        is_result = len(clause.members) == 1 and (
            self._variables or bool(_NUMERAL.fullmatch(clause.members[0]))
        )
        return bool((is_bare or is_alike) and is_result)

    def _is_another(self, clause: Clause) -> bool:
        """For what follows `or`, and is not of the shape that is wanted."""
        is_point = clause.members and self._size == 1 and (self._count(clause.members[-1]) or 0) > 1
        return not is_point and bool(clause.members or words.QUALIFIERS & {*clause.words})

    def _is_rough(self, clause: Clause) -> bool:
        is_said = {"about", "roughly", "approximately", "approx", "around"} & {*clause.before}
        return clause.role == "conclusion" and bool(is_said) and len(clause.members) == 1

    def _is_titled(self, clause: Clause) -> bool:
        if self._subjects & {*clause.names}:
            return True
        return any(words.are_alike(word, title) for word in clause.words for title in self._titles)

    def _is_beside_the_point(self, clause: Clause) -> bool:
        """Whether it gives some other quantity of the question, as λ is beside a point."""
        is_other = clause.names and {*clause.names} <= self._others
        return bool(is_other) and not places_named(clause, self._components)

    def _is_altered(self, clauses: Sequence[Clause]) -> bool:
        """Whether a word beside a value may change it, as in `twice 3` or `3 thousand`."""
        for clause in clauses:
            near = clause.after + (clause.before if not clause.is_labelled else clause.before[-1:])
            if clause.members and words.QUALIFIERS & {*near}:
                return True
            is_count = isinstance(self._part, Number) and isinstance(
                self._part.expected, sp.Integer
            )
            if is_count and "each" in clause.after + clause.context:  # so the total is another
                return True
            leading = [] if clause.is_labelled or clause.names else clause.before[-1:]
            if clause.members and any(
                word not in self._familiar and word not in words.SYMBOLS for word in leading
            ):
                return True
        return False

    # What one clause holds.

    def _count(self, text: str) -> int | None:
        """How many entries `text` has, or None if it is not maths in this part's variables."""
        with suppress(Unreadable):
            width = 0 if self._width > 1 else max(self._size, 2 * text.startswith("("))
            tree = values_in(text.replace("±", "+").replace("∓", "+"), self._names, width=width)
            return len(shapes.table(tree).entries)
        return None

    def _may_be_answer(self, clause: Clause) -> bool:
        """A value that cannot be read is not passed over, since it may be the answer."""
        return bool(clause.members) and not _is_range(clause) and self._entries(clause) in (1, None)

    def _entries(self, clause: Clause) -> int | None:
        return next(filter(None, map(self._count, reversed(clause.members))), None)

    def _is_whole(self, clause: Clause) -> bool:
        return not _is_range(clause) and self._fits_rows(self._entries(clause) or 0)

    def _fits_rows(self, count: int) -> bool:
        if getattr(self._part, "any_rows", False):
            return count > self._width and count % self._width == 0
        return count == self._size

    def _is_piece(self, clause: Clause) -> bool:
        if clause.role == "denied" or _is_range(clause):
            return False
        if not clause.members:
            return bool(clause.names and places_named(clause, self._components))
        count = self._count(clause.members[-1])
        is_other = self._components and self._is_beside_the_point(clause)
        return count is not None and count < self._size and not is_other

    def _with_working(self, clause: Clause) -> str:
        """Its value, after each step that can be checked. Steps in other symbols are dropped."""
        counts = [self._count(member) for member in clause.members]
        steps = [m for m, count in zip(clause.members, counts) if count == self._size]
        if not steps or (self._variables and counts[-1] is None):
            steps = clause.members[-1:]
        labels = [member for member in clause.members if member not in steps]
        if len(clause.members) == 2 and not clause.names and any(map(self._is_unsolved, labels)):
            return ""
        names = [
            label for label in labels if places_named(Clause("main", [label, ""]), self._components)
        ]
        return " = ".join(names[-1:] * (self._size > 1) + steps)

    def _is_unsolved(self, side: str) -> bool:
        """`2y = 1` and `y + 1 = 2` do not say that y is 1 or 2; `2/L = 0.2` may say what 2/L is."""
        unknowns = {name for name in _SYMBOL.findall(side) if not self._names.find(name)}
        is_worked_on = re.search(r"^\d|[-+*/]", outline(side))
        return len(unknowns) == 1 and bool(is_worked_on) and not re.match(r"[\d.]+ ?/", side)

    def _relation(self, clause: Clause) -> str:
        """The equation or inequality that it states in this part's variables, or ""."""
        for start in range(len(clause.members)):
            text = " = ".join(clause.members[start:])
            with suppress(Unreadable):
                reading = parse(text, self._names, "equations")
                if (
                    not reading.stranger
                    and reading.tree.names()
                    and shapes.conditions(reading.tree)
                ):
                    return text
        return ""

    def _definitions(self, clauses: list[Clause]) -> dict[str, Any]:
        """The s of `s(1 - s), where s = sigma(z)`."""
        defines: dict[str, Any] = {}
        for clause in clauses if self._variables else ():
            used = {
                key(name)
                for other in clauses
                for member in other.members[-1:]
                for name in _SYMBOL.findall(member)
                if other is not clause
            }
            for name in used.intersection(clause.names) if clause.members else ():
                with suppress(Unreadable):
                    value = read(clause.members[-1], self._variables).value
                    defines |= {name: value} if isinstance(value, sp.Expr) else {}
        return defines


def _segment(clauses: list[Clause], clause: Clause) -> list[Clause]:
    """The clauses from the last conclusion at or before `clause`, up to the next conclusion."""
    at = clauses.index(clause)
    starts = [n for n, other in enumerate(clauses) if other.role == "conclusion"]
    start = max((n for n in starts if n <= at), default=0)
    return clauses[start : min((n for n in starts if n > at), default=len(clauses))]


def _is_range(clause: Clause) -> bool:
    is_between = "between" in clause.before
    return is_between or any(INEQUALITY.search(outline(member)) for member in clause.members)


def _is_sum(clause: Clause, opening: Clause) -> bool:
    adds = {"with", "for", "after", "including", "counting"} & {*opening.before[:1]}
    return bool(adds and clause.members[1:] and not clause.names)


def _tuple(entries: Sequence[str]) -> str:
    return f"({', '.join(entries)})"
