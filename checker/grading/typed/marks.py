"""What one typed answer earns."""

from typing import NamedTuple

from lemmata.checker.maths import Comparison, Unreadable
from lemmata.reports.record import Status

_STATUSES: dict[str, Status] = {
    "equivalent": "correct",
    "different": "wrong",
    "unreadable": "unreadable",
    "undecided": "review",
}


class Mark(NamedTuple):
    status: Status
    read_as: str = ""
    message: str = ""
    position: int | None = None
    partial: float = 0  # the share earned by an answer that is not correct

    @property
    def share(self) -> float:
        return 1 if self.status == "correct" else self.partial

    @classmethod
    def of(cls, comparison: Comparison) -> "Mark":
        status = _STATUSES[comparison.verdict]
        return cls(status, comparison.latex, comparison.message, comparison.position)

    @classmethod
    def unreadable(cls, problem: Unreadable) -> "Mark":
        return cls("unreadable", "", problem.message, problem.position)
