from lemmata.exercises.kit import Check, CodeExercise, no_loops


def line_gradients(line, X, y):
    """Give the gradients of the mean of `(X @ w + b - y)**2`, in a dict with the keys of `line`."""
    error = X @ line["w"] + line["b"] - y
    return {"w": 2 * X.T @ error / len(y), "b": 2 * error.mean()}


def sample(rng):
    n, d = rng.integers(1, 4, 2)
    line = {"w": rng.integers(-4, 5, d) / 2, "b": rng.integers(-4, 5) / 2}
    return {"line": line, "X": rng.integers(-3, 4, (n, d)), "y": rng.integers(-3, 4, n)}


exercise = CodeExercise(
    solution=line_gradients,
    inputs=sample,
    checks=[Check("Right on every input", 3), Check("Vectorised", 1, rule=no_loops())],
)
