"""Gathers the evidence for laws, and records what came of each."""

import time
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import partial

from msgspec import Struct

from lemmata.reference.kit.laws import Broken, Effort, Evidence, reason_for
from lemmata.reference.kit.topics import laws_of, topic_names
from lemmata.reference.time_limit import FAULTS, cpu_limit
from lemmata.reference.workers import on_all_cores

THOROUGH = 20  # times the cases
SECONDS_A_LAW = 60  # of CPU, times the same factor; a sound law needs a second or two


class Outcome(Struct, frozen=True, kw_only=True):
    topic: str
    law: str  # its id; empty for a topic whose laws cannot be loaded
    statement: str  # Markdown
    evidence: Evidence | None = None
    truth: str = ""  # Markdown: a trap's correction
    holds: bool
    detail: str  # the evidence gathered, or why the law is broken
    counterexample: str = ""
    seconds: float = 0.0  # of CPU

    @property
    def name(self) -> str:
        return f"{self.topic}/{self.law}" if self.law else self.topic


class Verification(Struct, frozen=True):
    seed: int
    thorough: bool
    outcomes: list[Outcome]

    @property
    def broken(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.holds]

    def of(self, topic: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.topic == topic]

    def command(self, outcome: Outcome) -> str:
        """The command that repeats this outcome."""
        return f"lemmata verify {outcome.name} --seed {self.seed}{' --thorough' * self.thorough}"


class UnknownName(LookupError):
    """No such topic or law."""


def select(names: Iterable[str]) -> list[tuple[str, str]]:
    """The (topic, law) pairs that `TOPIC` or `TOPIC/LAW` names. No names means everything."""
    pairs: list[tuple[str, str]] = []
    for name in list(names) or topic_names():
        topic, _, law = name.lower().partition("/")
        _require_known(topic, "topic", topic_names())
        try:
            ids = [declared.id for declared in laws_of(topic)]
        except FAULTS:  # `check` meets the same error, and reports it
            ids = []
        if law and ids:
            _require_known(law, f"{topic} law", ids)
            ids = [law]
        pairs += [(topic, each) for each in ids or [""]]
    return list(dict.fromkeys(pairs))


def _require_known(name: str, kind: str, known: Sequence[str]) -> None:
    if name in known:
        return
    nearest = get_close_matches(name, known, n=1)
    advice = f"Did you mean {nearest[0]}?" if nearest else f"Choose from: {', '.join(known)}."
    raise UnknownName(f"There is no {kind} called {name!r}. {advice}")


def check(pair: tuple[str, str], effort: Effort) -> Outcome:
    """Whatever goes wrong in a topic's code is a broken law, not an exception."""
    topic, law_id = pair
    outcome = partial(Outcome, topic=topic, law=law_id, statement="The topic's laws can be loaded.")
    start = time.process_time()
    holds, counterexample = False, ""
    try:
        laws = {law.id: law for law in laws_of(topic)}
        if not laws:
            raise Broken("the topic declares no laws")
        law = laws[law_id]
        outcome = partial(outcome, statement=law.statement, evidence=law.evidence, truth=law.truth)
        with cpu_limit(SECONDS_A_LAW * effort.factor):
            detail, holds = law.gather(effort), True
    except Broken as broken:
        detail, counterexample = broken.reason, broken.counterexample
    except FAULTS as error:
        detail = reason_for(error)
    seconds = time.process_time() - start
    return outcome(holds=holds, detail=detail, counterexample=counterexample, seconds=seconds)


def outcomes_of(pairs: Sequence[tuple[str, str]], seed: int, thorough: bool) -> Iterator[Outcome]:
    """Check the laws on all cores, and yield their outcomes in order."""
    effort = Effort(seed=seed, factor=THOROUGH if thorough else 1)
    return on_all_cores(partial(check, effort=effort), pairs)
