"""The assignment as the autograder holds it, and what that means for one submission."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct

from lemmata.checker.assignment.model import Policy, Settings
from lemmata.checker.course.release import Release, released
from lemmata.checker.grading.description import GraderDescription
from lemmata.exercises.kit.arguments import Case
from lemmata.reports.exports.gradescope import Visibility

FILE = "assignment.msgpack"


class Dates(Struct):
    due_date: datetime | None = None
    late_due_date: datetime | None = None


class User(Struct):
    email: str | None = None
    assignment: Dates | None = None  # their own, where Gradescope gives it


class Metadata(Struct):
    """What Gradescope says of a submission. A group's has several users."""

    created_at: datetime | None = None
    assignment: Dates | None = None
    users: list[User] = []

    @classmethod
    def read(cls, file: Path) -> "Metadata":
        with suppress(OSError, ValueError, msgspec.DecodeError):
            return msgspec.json.decode(file.read_bytes(), type=cls)
        return cls()

    @property
    def emails(self) -> set[str]:
        return {user.email.casefold() for user in self.users if user.email}

    @property
    def extensions(self) -> list[datetime]:
        """Those granted in Gradescope."""
        due = self.assignment and self.assignment.due_date
        own = (user.assignment and user.assignment.due_date for user in self.users)
        return [date for date in own if date and due and date > due]


class BundledAssignment(Struct, kw_only=True):
    description: GraderDescription
    practice: dict[str, list[Case]]  # the examples, and other cases that are not graded
    policy: Policy  # its extensions are by email address
    zone: str  # the deadline's, if it has a name: a stored time keeps only its offset
    owners: dict[str, str]  # by variant id, the email address of whoever was given it
    settings: Settings  # only those that say what is shown when
    reveal: bool  # as if the assignment were closed already
    megabytes: int
    seconds: float

    def policy_for(self, student_id: str, metadata: Metadata) -> Policy:
        """A group has the longest extension of any of its members."""
        if not (deadline := self.policy.deadline):
            return self.policy
        zone = ZoneInfo(self.zone) if self.zone else deadline.due.tzinfo
        granted = [due for email, due in deadline.extensions.items() if email in metadata.emails]
        own = max([deadline.due, *granted, *metadata.extensions]).astimezone(zone)
        deadline = replace(
            deadline, due=deadline.due.astimezone(zone), extensions={student_id: own}
        )
        return replace(self.policy, deadline=deadline)

    def is_anothers(self, variant: str, metadata: Metadata) -> bool:
        """Only where the roster knows both people: an address may differ between systems."""
        known = not metadata.emails.isdisjoint(self.owners.values())
        return known and variant in self.owners and self.owners[variant] not in metadata.emails

    def releases(self, metadata: Metadata) -> dict[Visibility, Release]:
        """What is released at once, and what on closing, wherever that adds something.

        Gradescope keeps the clock, so the rule is not given the deadline.
        """
        at_once, at_last = (
            released(self.settings, None, datetime.now(UTC), closed=closed)
            for closed in (self.reveal, True)
        )
        releases: dict[Visibility, Release] = {"visible": at_once} if at_once else {}
        if at_last > at_once:
            releases[self.visibility(metadata)] = at_last
        return releases or {"hidden": Release.EVERYTHING}

    def visibility(self, metadata: Metadata) -> Visibility:
        """When the assignment closes: not while anyone is known to be able to hand in still."""
        dates, deadline = metadata.assignment, self.policy.deadline
        if not dates or not dates.due_date or dates.late_due_date or metadata.extensions:
            return "after_published"
        if deadline and max([deadline.due, *deadline.extensions.values()]) > dates.due_date:
            return "after_published"
        return "after_due_date"
