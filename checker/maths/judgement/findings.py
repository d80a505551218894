"""The outcome of a comparison, and the record of it that callers see."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from lemmata.checker.maths.arithmetic.exact import to_sympy
from lemmata.checker.maths.core.limits import Unreadable
from lemmata.checker.maths.core.tree import Node
from lemmata.reference.prover import proves_equal_quickly

_MAX_PROVED_PARTS = 400

Verdict = Literal["equivalent", "different", "unreadable", "undecided"]
Identities = tuple[tuple[Node, Node], ...]


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    diagnosis: str = ""
    message: str = ""
    point: dict[str, Fraction] | None = None
    position: int | None = None
    identities: Identities | None = None
    """What a proof would have to show; None where the evidence is of another kind."""

    @property
    def agrees(self) -> bool:
        return self.verdict == "equivalent"


def equivalent(identities: Identities | None = ()) -> Finding:
    return Finding("equivalent", identities=identities)


def different(diagnosis: str, message: str, position: int | None = None) -> Finding:
    return Finding("different", diagnosis, message, position=position)


UNDECIDED = Finding("undecided", message="This could not be evaluated well enough to judge it.")


def all_of(agreements: Iterable[Finding]) -> Finding:
    parts = [finding.identities for finding in agreements]
    return equivalent(None if None in parts else tuple(p for part in parts for p in part or ()))


@dataclass(frozen=True)
class Comparison:
    """What `compare` found."""

    verdict: Verdict
    latex: str = ""
    """The answer as it was read."""
    message: str = ""
    """How the answer differs, or why it cannot be read. It never states the expected answer."""
    position: int | None = None
    """The index in the typed text that the message is about."""
    diagnosis: str = ""
    point: dict[str, Fraction] | None = None
    """Values of the variables at which the two differ."""
    _identities: Identities | None = field(default=None, repr=False, compare=False)
    _variables: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def of(cls, finding: Finding, latex: str, variables: Mapping[str, str]) -> "Comparison":
        return cls(
            finding.verdict,
            latex,
            finding.message,
            finding.position,
            finding.diagnosis,
            finding.point,
            finding.identities,
            variables,
        )

    @classmethod
    def refusing(cls, problem: Unreadable) -> "Comparison":
        return cls("unreadable", message=problem.message, position=problem.position)

    @cached_property
    def proved(self) -> bool:
        """Whether algebra also proves the equivalence. It is worked out when first asked for."""
        pairs = self._identities
        if pairs is None or sum(a.size + b.size for a, b in pairs) > _MAX_PROVED_PARTS:
            return False
        try:
            return all(
                proves_equal_quickly(to_sympy(a, self._variables), to_sympy(b, self._variables))
                for a, b in pairs
            )
        except Unreadable:
            return False
