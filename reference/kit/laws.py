"""Declares laws and traps: a statement, and a function that gathers the evidence for it.

Statements are Markdown with `$…$` maths. A law's id is its function's name.
"""

import copy
import json
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from lemmata.reference.kit.seeding import for_all
from lemmata.reference.kit.tolerance import Tolerance, assert_close
from lemmata.reference.prover import proves_equal
from lemmata.reference.time_limit import FAULTS, OutOfTime

Evidence = Literal["proved", "exhausted", "tested", "reproduced", "trap"]
Identities = Iterable[tuple[Any, Any]]  # pairs of SymPy expressions, each to be proved equal


@dataclass(frozen=True)
class Effort:
    """How hard to test: `factor` multiplies each tested law's number of cases."""

    seed: int = 0
    factor: int = 1
    shrink: bool = True


class Broken(AssertionError):
    """A law does not hold; `counterexample` is the call that shows it, if there is one."""

    def __init__(self, reason: str, counterexample: str = "") -> None:
        super().__init__(f"{reason}\nat {counterexample}" if counterexample else reason)
        self.reason, self.counterexample = reason, counterexample


@dataclass(frozen=True)
class Law:
    """`gather` raises if the law is broken, and otherwise says what the evidence was."""

    function: Callable[..., Any]
    statement: str
    evidence: Evidence
    gather: Callable[[Effort], str]
    truth: str = ""  # for a trap: why the claim fails, and what holds in its place

    @property
    def id(self) -> str:
        return self.function.__name__.replace("_", "-")


Declaration = Callable[[Callable[..., Any]], Law]


def proved(statement: str, *, scope: str) -> Declaration:
    """The function yields pairs of SymPy expressions, and each pair must be proved equal.

    `scope` says what the proof covers: "every real z", "3 samples of 2 features".
    """

    def declare(function: Callable[..., Identities]) -> Law:
        def gather(effort: Effort) -> str:
            identities = list(function())
            if not identities:
                raise Broken("there is nothing to prove")
            for left, right in identities:
                if not proves_equal(left, right):
                    raise Broken(f"cannot prove that {left} = {right}")
            return f"for {scope}"

        return Law(function, statement, "proved", gather)

    return declare


def exhausted(statement: str, *, over: Callable[[], Iterable[Any]], scope: str) -> Declaration:
    """The function asserts the law for one member of the finite domain that `over` lists."""

    def declare(function: Callable[..., None]) -> Law:
        def gather(effort: Effort) -> str:
            count = 0
            for case in over():
                count += 1
                try:
                    function(case)
                except Exception as error:
                    raise Broken(reason_for(error), repr(case)) from error
            if not count:
                raise Broken("the domain is empty")
            return f"{scope} ({_cases(count)})"

        return Law(function, statement, "exhausted", gather)

    return declare


def tested(statement: str, *, cases: int = 50, **inputs: st.SearchStrategy[Any]) -> Declaration:
    """The function asserts the law for arguments that Hypothesis draws from `inputs`."""

    def declare(function: Callable[..., None]) -> Law:
        def gather(effort: Effort) -> str:
            passed = 0
            failures: list[tuple[BaseException, Mapping[str, Any]]] = []

            def test(arguments: Mapping[str, Any]) -> None:
                nonlocal passed
                try:
                    function(**{name: _own(value) for name, value in arguments.items()})
                except UnsatisfiedAssumption:
                    raise
                except FAULTS as error:
                    # Time that runs out while shrinking must not hide the failure already found.
                    if not (failures and isinstance(error, OutOfTime)):
                        failures[:] = [(error, arguments)]
                    raise
                passed += 1

            try:
                for_all(
                    st.fixed_dictionaries(inputs),
                    test,
                    seed=effort.seed,
                    cases=cases * effort.factor,
                    shrink=effort.shrink,
                )
            except FAULTS as error:
                cause, smallest = failures[0] if failures else (error, {})
                raise Broken(reason_for(cause), _written(smallest)) from error
            return f"on {_cases(passed)}"

        return Law(function, statement, "tested", gather)

    return declare


def reproduced(statement: str, *, figure: str) -> Declaration:
    """The function takes the inputs of a published figure and returns each of its values."""

    def declare(function: Callable[..., Mapping[str, Any]]) -> Law:
        def gather(effort: Effort) -> str:
            entry = published(figure)
            tolerance = Tolerance("the digits printed", absolute=entry["tolerance"])
            computed = function(entry["inputs"])
            for name, printed in entry["expected"].items():
                try:
                    assert_close(computed[name], printed, tolerance)
                except AssertionError as error:
                    raise Broken(f"{name}: {error}") from error
            caveat = " (second-hand: not checked against the original)"
            return f"from {entry['source']}{caveat if entry['second_hand'] else ''}"

        return Law(function, statement, "reproduced", gather)

    return declare


def trap(
    claim: str, *, truth: str, fails_at: Mapping[str, Any], holds_at: Mapping[str, Any]
) -> Declaration:
    """The function tells whether a tempting claim holds for its arguments.

    It must hold at `holds_at`, which shows that the test can go either way, and fail at `fails_at`.
    """

    def declare(function: Callable[..., Any]) -> Law:
        def gather(effort: Effort) -> str:
            if not function(**copy.deepcopy(holds_at)):
                raise Broken("the claim fails even where it should hold", _written(holds_at))
            if function(**copy.deepcopy(fails_at)):
                raise Broken("the counterexample does not refute the claim", _written(fails_at))
            return _written(fails_at)

        return Law(function, claim, "trap", gather, truth)

    return declare


def published(figure: str) -> dict[str, Any]:
    """One figure from the literature: its `inputs`, `expected` values, `tolerance` and `source`."""
    text = files("lemmata.reference.data").joinpath("published.json").read_text(encoding="utf-8")
    entry: dict[str, Any] = json.loads(text)[figure]
    return entry


def _own(value: Any) -> Any:
    """A copy of an argument's arrays, so that faulty code cannot spoil its own counterexample."""
    if type(value) in (tuple, list):
        return type(value)(map(_own, value))
    return value.copy(order="K") if isinstance(value, np.ndarray) else value


def _written(arguments: Mapping[str, Any]) -> str:
    # Python's own spelling of a number keeps every digit and adds no padding.
    with np.printoptions(formatter={"all": lambda v: repr(np.asarray(v).item())}):
        return ", ".join(f"{name}={' '.join(repr(v).split())}" for name, v in arguments.items())


def _cases(count: int) -> str:
    return f"{count:,} {'case' if count == 1 else 'cases'}"


def reason_for(error: BaseException) -> str:
    """An assertion's message or, if it has none, its source. Any other error's kind and message."""
    if isinstance(error, OutOfTime):
        return str(error)
    if isinstance(error, AssertionError):
        return str(error) or f"this fails: {traceback.extract_tb(error.__traceback__)[-1].line}"
    return f"{type(error).__name__}: {error}"
