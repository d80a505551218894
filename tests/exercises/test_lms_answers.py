"""The typed exercises on LMS, held to the reference."""

from lemmata.exercises.lms.lms_by_hand import INPUTS, MU, exercise
from lemmata.reference import lms


def test_the_table_is_the_references_trace():
    for index, numbers in enumerate(exercise.variants):
        run = lms.adapt(INPUTS, [*numbers.values(), 1], float(MU), trace=True)
        (table,) = exercise.ask(index).parts
        rows = [[float(entry) for entry in row] for row in table.expected]
        assert rows == [[error, *w] for error, w in zip(run.errors, run.path[1:])]
