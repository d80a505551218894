"""Makes and reads variant ids, which say which numbers a student was given."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection

from lemmata.checker.submissions.model import Work
from lemmata.reports.record import ExerciseResult, PartResult, StudentResult

SECTION, KEY = "student", "variant"


def variant_id(key: str, student: str) -> str:
    """Makes a student's id. It ends in a check code, so that a slip is never another variant.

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
    """Leaves typed answers open and unjudged, since their variant is in doubt."""
    message = f"{reason} A person must decide which numbers these answers are for."
    parts = [
        PartResult(part.name, "", "review", 0, part.max_score, part.typed, part.read_as)
        for part in result.parts
    ]
    return ExerciseResult(result.id, "review", 0, result.max_score, [], message, parts=parts)


def hold_back_shared(students: list[StudentResult], varying: Collection[str]) -> None:
    """Leaves open the answers of students who give the same variant, unless they are a group."""
    claimants = {(student.variant, student.group or student.id) for student in students}
    claims = Counter(variant for variant, _ in claimants)
    for index, student in enumerate(students):
        if student.variant and claims[student.variant] > 1:
            results = [
                held_back(result, "Another submission has the same variant id.")
                if result.id in varying and result.status != "missing"
                else result
                for result in student.exercises
            ]
            students[index] = student.with_exercises(results)
