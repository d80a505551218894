"""How an exercise's code is called: directly, or through the author's scenario."""

import dis
import inspect
import random
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from lemmata.exercises import course_folder
from lemmata.exercises.kit.arguments import Case, written_argument
from lemmata.exercises.kit.slips import AuthorSlip, file_of
from lemmata.exercises.kit.source import Definition, standalone
from lemmata.values.kind import MOST_ITEMS

_CONTAINER = re.compile(r"(?:typing\.|Optional\[|None \| |<class ')*(list|tuple)\b", re.I)


class Caller:
    """Knows the inputs of the function that is called: the scenario, or else the solution."""

    def __init__(
        self, definitions: Mapping[str, Definition], scenario: Callable[..., Any] | None
    ) -> None:
        self._definitions, self._scenario = definitions, scenario
        self.called = scenario or next(iter(definitions.values()))
        self.file = file_of(self.called)
        declared = inspect.signature(self.called).parameters
        self._receivers = [name for name in declared if scenario and name in definitions]
        self._keyword_only = {n for n, each in declared.items() if each.kind == each.KEYWORD_ONLY}
        self.inputs = {
            name: parameter
            for name, parameter in declared.items()
            if name not in self._receivers
            if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
        }

    def container_of(self, name: str) -> type[list[Any]] | type[tuple[Any, ...]] | None:
        """`list` or `tuple`, if the parameter is annotated so."""
        found = name in self.inputs and _CONTAINER.match(str(self.inputs[name].annotation))
        return None if not found else list if found[1].lower() == "list" else tuple

    def by_name(self, given: Any, kept_back: Collection[str]) -> dict[str, Any]:
        """One set of arguments in the order of the parameters, followed by any `kept_back`."""
        names = list(self.inputs)
        needed = [name for name, each in self.inputs.items() if each.default is each.empty]
        if not isinstance(given, Mapping):
            is_each = len(needed) > 1 and isinstance(given, tuple) and len(given) <= len(names)
            given = dict(zip(names, given if is_each else [given]))
        if by_keyword := sorted(self._keyword_only & given.keys()):
            raise AuthorSlip(
                f"`inputs` gives {by_keyword[0]}, which is keyword-only: pass it from a `scenario`."
            )
        if not {*needed} <= given.keys() <= {*names, *kept_back}:
            wrapped = (
                f' A dict for {needed[0]} goes inside it: {{"{needed[0]}": …}}.' if needed else ""
            )
            raise AuthorSlip(
                f"A case gives {', '.join(sorted(map(str, given)))[:200] or 'nothing'}, but "
                f"{self.called.__name__} takes {', '.join(names) or 'no inputs'}. Each of "
                "`inputs`, `examples` and `edges` must give a dict of the arguments by name."
                f"{wrapped if len(needed) == 1 else ''}"
            )
        while names and names[-1] not in given:
            names.pop()
        return {name: self.inputs[name].default for name in names} | dict(given)

    def passed(self, case: Case) -> Case:
        """A case without what only the author's checks see, such as held-out labels."""
        return {name: value for name, value in case.items() if name in self.inputs}

    def written(self, case: Case) -> str:
        """The call as Python."""
        texts = {name: name for name in self._receivers}
        texts |= {name: written_argument(value) for name, value in self.passed(case).items()}
        order = [name for name in inspect.signature(self.called).parameters if name in texts]
        return f"{self.called.__name__}({', '.join(texts[name] for name in order)})"

    def call(
        self, definitions: Mapping[str, Definition], given: Sequence[Any], *, seed: int | None
    ) -> Any:
        """The result with these definitions. An exception raised on purpose is a result too."""
        try:
            with (
                course_folder.entered_for(self.file),
                nullcontext() if seed is None else seeded_generators(seed),
            ):
                if self._scenario:
                    received = {name: definitions[name] for name in self._receivers}
                    result = self._scenario(**received, **dict(zip(self.inputs, given)))
                else:
                    result = definitions[self.called.__name__](*given)
                # A generator runs only as it is read, and can be read only once.
                is_lazy = isinstance(result, Iterator)
                return list(islice(result, MOST_ITEMS + 1)) if is_lazy else result
        except Exception as error:
            if definitions is self._definitions and self._is_on_purpose(error):
                return error
            raise

    def _is_on_purpose(self, error: Exception) -> bool:
        """Whether it comes from a `raise` statement of the author's own."""
        last = error.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        if not last or isinstance(error, AssertionError | NotImplementedError):
            return False
        code = last.tb_frame.f_code
        steps = (step for step in dis.get_instructions(code) if step.offset == last.tb_lasti)
        return code.co_filename == self.file and next(steps).opname == "RAISE_VARARGS"

    @cached_property
    def harness(self) -> str:
        """The scenario as source for the sandbox, which calls `run(definitions, *inputs)`."""
        if not self._scenario:
            return ""
        name = self._scenario.__name__
        received = "".join(f"{each}=definitions[{each!r}], " for each in self._receivers)
        return (
            f"{standalone(self._scenario, name)}\n_scenario = {name}\n"
            "def run(definitions, *given):\n"
            f"    return _scenario({received}**dict(zip({list(self.inputs)}, given)))\n"
        )


@contextmanager
def seeded_generators(seed: int) -> Iterator[None]:
    """Seeds the global generators as the sandbox does, and puts them back afterwards."""
    torch = getattr(sys.modules.get("torch"), "default_generator", None)
    before = random.getstate(), np.random.get_state(), torch and torch.get_state()
    random.seed(seed)
    np.random.seed(seed)
    if torch:
        torch.manual_seed(seed)
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])
        if torch:
            torch.set_state(before[2])
