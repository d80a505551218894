"""How near to right a code exercise's results must be, and how often."""

import inspect
from collections.abc import Callable
from typing import Any

from lemmata.exercises import course_folder
from lemmata.exercises.kit.common import parameters
from lemmata.exercises.kit.slips import AuthorSlip

NEARLY_RIGHT = 85  # per cent of the cases that no constant passes, which earns half the marks
TOLERANCE = 1e-6
LEAST_SHARE_OF_ABSOLUTE = 0.01  # how far the absolute tolerance shrinks with tiny results


class AtLeast:
    """For `accepts`: a result is right if its `measure` reaches `least`, and is told what it got.

    >>> enough = AtLeast(0.9, "accuracy", lambda got, labels: (got == labels).mean())
    >>> enough.sentence
    'The accuracy must be at least 0.9.'
    """

    def __init__(self, least: float, name: str, measure: Callable[..., Any]) -> None:
        if isinstance(least, str) or not callable(measure):
            raise AuthorSlip('Write `accepts` as AtLeast(0.9, "accuracy", lambda got, labels: …).')
        self.least, self.name, self.measure = least, name, measure
        self.sentence = f"The {name} must be at least {least:g}."
        declared = inspect.signature(measure)
        self.__signature__ = declared.replace(
            parameters=[declared.parameters[each] for each in parameters(measure)]
        )

    def __call__(self, *given: Any) -> bool:
        with course_folder.entered_for(self.measure):
            return bool(self.measure(*given) >= self.least)
