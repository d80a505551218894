"""Warns when nearly a whole class fails an exercise in one way, which points to the exercise."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from lemmata.reports.record import ExerciseResult, Results
from lemmata.reports.summary.student_summary import headline

NEARLY_ALL = 0.8  # of those who began the exercise
FEWEST = 4


def failing_alike(results: Results) -> Iterator[str]:
    """A note for the instructor on each exercise that nearly everyone fails in the same way."""
    for info in results.exercises:
        handed_in = (student for student in results.students if not student.absent)
        own = (r for student in handed_in for r in student.exercises if r.id == info.id)
        begun = [result for result in own if result.reason != "not begun"]
        ways = defaultdict(list)
        for result in begun:
            if result.status != "correct" and (way := _way(result)):
                ways[way].append(result)
        alike = max(ways.values(), key=len, default=[])
        if len(alike) >= max(FEWEST, NEARLY_ALL * len(begun)):
            yield (
                f"{len(alike)} of {len(begun)} students fail {info.id} in one way. Check your "
                "statement, solution, files and limits before you release the marks. One was "
                f"told: {headline(info, alike[0])}"
            )


def _way(result: ExerciseResult) -> Hashable:
    """Wrong values are alike if they are the same values. Other failures, if their reason is."""
    if result.reason not in (None, "wrong value"):
        return result.reason
    return result.behaviour or tuple(result.mistakes)
