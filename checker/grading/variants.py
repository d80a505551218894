"""Which numbers a student was given: the variant id in their own file decides."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

from lemmata.checker.submissions.model import Work
from lemmata.reports.record import ExerciseResult, PartResult, StudentResult

SECTION, KEY = "student", "variant"


def variant_id(key: str, student: str) -> str:
    """Ends in a check code, so that a slip of the finger or another key is never another variant.

    >>> variant_id("week-1", "Zoë Ng")[:-4]
    'zoë-ng-'
    """
    name = "-".join(re.findall(r"[^\W_]+", student.casefold()))[:60] or "student"
    return f"{name}-{hashlib.sha256(f'{key} {name}'.encode()).hexdigest()[:4]}"


def claimed_variant(key: str, work: Work) -> str:
    """The id that the work gives, or "" if it gives none that was made with this key."""
    typed = work.answers.get(SECTION, {}).get(KEY)
    claimed = typed.text.strip().casefold() if typed and not typed.conflict else ""
    return claimed if claimed == variant_id(key, claimed.rpartition("-")[0]) else ""


def held_back(result: ExerciseResult, reason: str) -> ExerciseResult:
    message = f"{reason} A person must decide which numbers these answers are for."
    parts = [
        PartResult(part.name, "", "review", 0, part.max_score, part.typed, part.read_as)
        for part in result.parts
    ]
    return ExerciseResult(result.id, "review", 0, result.max_score, [], message, parts=parts)


def hold_back_shared(students: Sequence[StudentResult], varying: set[str]) -> None:
    """Two students cannot both have been given one variant, but a group may use one member's."""
    claimants = {(student.variant, student.group or student.id) for student in students}
    claims = Counter(variant for variant, _ in claimants)
    for student in students:
        if student.variant and claims[student.variant] > 1:
            student.exercises = [
                held_back(result, "Another submission has the same variant id.")
                if result.id in varying and result.status != "missing"
                else result
                for result in student.exercises
            ]
            student.score = round(sum(result.score for result in student.exercises), 6)
