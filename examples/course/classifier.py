import numpy as np
from harvest import distances, load_apples

from lemmata.exercises.kit import Check, CodeExercise, Mistake


class NearestMean:
    """Labels each apple with the variety whose mean is nearest. `harvest.distances` may help."""

    def fit(self, X, y):
        """Store the mean of variety 0 and of variety 1 as the rows of `self.means`."""
        self.means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])

    def predict(self, X):
        """Return a variety for each row."""
        return distances(X, self.means).argmin(axis=1)


def fit_then_predict(NearestMean, rows, X_new):
    X, y = load_apples()
    model = NearestMean()
    model.fit(X[rows], y[rows])
    return {"means": model.means, "labels": model.predict(X_new)}


def sample(rng):
    first = rng.integers(35)
    return {"rows": range(first, first + 5), "X_new": rng.normal([160, 72], 20, (3, 2)).round(1)}


exercise = CodeExercise(
    solution=NearestMean,
    scenario=fit_then_predict,
    inputs=sample,
    integers=["rows"],
    checks=[Check("`fit` finds the means", part="means")],
    mistakes=[Mistake("far", "Picks the farthest", "Which is best?", edit={"argmin": "argmax"})],
)
