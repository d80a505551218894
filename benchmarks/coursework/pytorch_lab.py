"""A PyTorch assignment: a loss, a gradient by autograd, and a network that is given its weights."""

import torch
from torch import nn

from lemmata.exercises.kit import CodeExercise


def cross_entropy(logits, labels):
    """The mean cross-entropy of rows of logits against whole-number labels."""
    return -logits.log_softmax(dim=1)[torch.arange(len(labels)), labels].mean()


def descent_step(w, X, y, rate):
    """The weights after one step of gradient descent on the mean squared error, by autograd."""
    w = w.clone().requires_grad_()
    loss = ((X @ w - y) ** 2).mean()
    loss.backward()
    return w.detach() - rate * w.grad


class TwoLayers(nn.Module):
    """A linear layer, ReLU, and another linear layer, created in that order."""

    def __init__(self, inputs, hidden, outputs):
        super().__init__()
        self.first = nn.Linear(inputs, hidden)
        self.second = nn.Linear(hidden, outputs)

    def forward(self, x):
        return self.second(self.first(x).relu())


def with_weights(TwoLayers, x, hidden):
    net = TwoLayers(x.shape[1], hidden, 2)
    for each in net.parameters():
        each.data = torch.linspace(-1, 1, each.numel()).reshape(each.shape)
    return net(x)


def normal(rng, *shape):
    return torch.tensor(rng.normal(size=shape), dtype=torch.float32)


def scores(rng):
    rows, classes = rng.integers(2, 9, size=2)
    return normal(rng, rows, classes), torch.tensor(rng.integers(classes, size=rows))


def regression(rng):
    rows, columns = rng.integers(2, 9, size=2)
    return normal(rng, columns), normal(rng, rows, columns), normal(rng, rows), rng.random()


def batch(rng):
    return normal(rng, *rng.integers(2, 9, size=2)), int(rng.integers(2, 9))


loss = CodeExercise(solution=cross_entropy, inputs=scores)
step = CodeExercise(solution=descent_step, inputs=regression)
network = CodeExercise(solution=TwoLayers, scenario=with_weights, inputs=batch)
