"""Finds the slips in a code exercise's fields that can be seen without running anything."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from lemmata.exercises.kit.common import parameters
from lemmata.exercises.kit.inputs import Seeded, is_strategy
from lemmata.exercises.kit.rules import Rule
from lemmata.exercises.kit.slips import AuthorSlip
from lemmata.exercises.kit.source import Gathered

_LISTS = {  # the fields that hold a list, with an example of an item and the item's class
    "edges": ('{"x": 1}', "dict"),
    "examples": ('{"x": 1}', "dict"),
    "integers": ('"labels"', "str"),
    "returns": ('"loss", "gradient"', "str"),
    "banned": ('"numpy.mean"', "str"),
    "hints": ('"Try one sample first."', "str"),
    "checks": ('Check("Right on one sample", when=…)', "Check"),
    "mistakes": ('Mistake("sum", "Adds up", "Is it a mean?", edit=…)', "Mistake"),
    "rules": ("no_loops()", "Rule"),
}
_FUNCTIONS = ("accepts", "alike", "degenerate", "together", "explain", "figure", "rounding")


def check_fields(exercise: Any) -> None:
    """Raises AuthorSlip at the first slip."""
    _check_solution(exercise)
    for field, (example, kind) in _LISTS.items():
        value = getattr(exercise, field)
        is_list = isinstance(value, Sequence) and not isinstance(value, str | Rule)
        kinds = ({each.__name__ for each in type(item).__mro__} for item in value or ())
        if value is not None and not (is_list and all(kind in each for each in kinds)):
            raise AuthorSlip(f"`{field}` must be a list, such as {field}=[{example}].")
    for field, function in authors_functions(exercise):
        if not callable(function):
            raise AuthorSlip(f"`{field}` must be a function, such as lambda got, expected: ….")
    inputs = exercise.inputs
    if not (isinstance(inputs, Seeded | list) or callable(inputs) or is_strategy(inputs)):
        raise AuthorSlip(
            "`inputs` must be a function of a NumPy generator, a Hypothesis strategy, a dict of "
            "strategies by argument, or a list of cases."
        )
    for check in exercise.checks:
        if not isinstance(check.rule, Rule | None):
            raise AuthorSlip(f"The `rule` of “{check.name}” must be one such as no_loops().")
        if check.part and exercise.returns and check.part not in exercise.returns:
            raise AuthorSlip(f"The `part` of “{check.name}” must be one of the names in `returns`.")
        if not check.weight > 0:
            raise AuthorSlip(f"The `weight` of “{check.name}” must be above 0.")
    unchanged = [name for r in exercise.all_rules if r.kind == "unchanged" for name in r.names]
    for field, names in (("integers", exercise.integers), ("unchanged", unchanged)):
        for name in names:
            if name not in exercise.caller.inputs and name not in exercise._asked_for:
                known = ", ".join(exercise.caller.inputs)
                raise AuthorSlip(f"`{field}` names {name}, but the inputs are {known}.")
    if not (isinstance(exercise.cases, int) and exercise.cases > 0 and exercise.seconds > 0):
        raise AuthorSlip("`cases` must be a whole number above 0, and `seconds` must be above 0.")


def _check_solution(exercise: Any) -> None:
    solution, scenario = exercise.solution, exercise.scenario
    listed = solution if isinstance(solution, list | tuple) else [solution]
    for each in listed or [None]:
        if not (callable(each) and getattr(each, "__name__", "").isidentifier()):
            raise AuthorSlip(
                "`solution` must be a function made by def, a class, or a list of them. "
                "Give its name, without brackets or quotes."
            )
        owner = getattr(each, "__qualname__", "").rpartition(".")[0].rpartition(".")[2]
        if owner not in ("", "<locals>"):
            raise AuthorSlip(
                f"`solution` is a method of {owner}, which students could not be asked for alone. "
                f"Give solution={owner}, and a `scenario` that makes one and calls {each.__name__}."
            )
    names = [each.__name__ for each in listed]
    if scenario is None:
        if len(listed) > 1 or inspect.isclass(listed[0]):
            raise AuthorSlip(
                "`solution` is a class or a list, so it needs a `scenario`: a function such as "
                f"def scenario({', '.join(names)}, x), which returns what is to be compared."
            )
    elif not inspect.isfunction(scenario) or scenario.__name__ == "<lambda>":
        raise AuthorSlip("`scenario` must be a function made by def, at the top of its file.")
    elif not set(names) & set(inspect.signature(scenario).parameters):
        raise AuthorSlip(
            f"`scenario` needs a parameter called {names[0]}, to receive the student's definition."
        )
    elif direct := [name for name in names if name in Gathered(scenario).blocks]:
        raise AuthorSlip(
            f"`scenario` uses your own {direct[0]}, which would put the solution in the sandbox "
            f"and leave the student's untried. Make {direct[0]} one of its parameters."
        )
    declared = inspect.signature(scenario or listed[0]).parameters.values()
    if any(each.kind == each.KEYWORD_ONLY and each.default is each.empty for each in declared):
        raise AuthorSlip("`solution` has a keyword-only parameter: pass it from a `scenario`.")


def authors_functions(exercise: Any) -> Iterator[tuple[str, Callable[..., Any]]]:
    """Each function that is called by the names of its parameters, with its field."""
    owners: list[tuple[Any, Sequence[str]]] = [(exercise, _FUNCTIONS)]
    owners += ((check, ("when", "holds")) for check in exercise.checks)
    owners += ((mistake, ("endless", "symptom")) for mistake in exercise.mistakes)
    for owner, fields in owners:
        yield from ((f, getattr(owner, f)) for f in fields if getattr(owner, f) is not None)
    yield from (("facts", function) for function in exercise.facts.values())


def check_parameters(exercise: Any, case: Mapping[str, Any]) -> None:
    """Raises AuthorSlip if one of the author's functions asks for what is not there."""
    known = [*case, *exercise.caller.inputs, *exercise.facts, "got", "expected"]
    for field, function in authors_functions(exercise):
        for name in parameters(function):
            if name not in known and (field, name) != ("alike", "other"):
                raise AuthorSlip(
                    f"`{field}` has a parameter called {name}. Its parameters must be named from: "
                    f"{', '.join(dict.fromkeys(known))}."
                )
