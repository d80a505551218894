import pandas as pd

from lemmata.exercises.kit import CodeExercise


def yields(picks):
    """For each `orchard` in the frame, give the `total` and the `largest` of its `kilos`."""
    return picks.groupby("orchard")["kilos"].agg(total="sum", largest="max")


def picks(rng):
    rows = rng.integers(2, 7)
    orchards = rng.choice(["east", "hill", "mill"], rows)
    return pd.DataFrame({"orchard": orchards, "kilos": rng.integers(1, 80, rows) / 2})


exercise = CodeExercise(solution=yields, inputs=picks)
