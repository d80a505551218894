import torch

from lemmata.exercises.kit import CodeExercise


def huber(errors):
    """Return the mean, as a tensor, of $e^2/2$ where $|e| \\le 1$ and of $|e| - 1/2$ elsewhere."""
    size = errors.abs()
    return torch.where(size <= 1, errors**2 / 2, size - 0.5).mean()


def errors(rng):
    numbers = rng.integers(-12, 13, rng.integers(2, 6)) / 4
    return torch.tensor(numbers, dtype=torch.float32, requires_grad=True)


exercise = CodeExercise(solution=huber, inputs=errors, banned=["torch.nn.functional"])
