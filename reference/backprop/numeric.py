"""Networks of any depth, and the chain rule that trains them. A network is a list of layers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_array, as_count, as_matrix, as_positive, as_vector
from lemmata.reference.backprop.activations import ACTIVATIONS, sigmoid, sigmoid_derivative
from lemmata.reference.backprop.losses import LOSSES
from lemmata.reference.descent import batches, step_downhill


class Layer:
    """The map x ↦ activation(W·x + b), with a row of W for each unit.

    >>> Layer([[1, -1]], [0], "relu")
    Layer([[1.0, -1.0]], [0.0], 'relu')
    """

    def __init__(self, W: ArrayLike, b: ArrayLike, activation: str = "sigmoid") -> None:
        if activation not in ACTIVATIONS:
            raise ValueError(f"activation must be one of {list(ACTIVATIONS)}, not {activation!r}")
        self.W = as_matrix(W, "W").copy()
        self.b = as_vector(b, "b", length=len(self.W)).copy()
        self.activation = activation

    def __repr__(self) -> str:
        return f"Layer({self.W.tolist()}, {self.b.tolist()}, {self.activation!r})"


class Gradients(NamedTuple):
    """The loss, and its gradient with respect to each layer's W and b, and to the inputs."""

    loss: float
    dW: list[Floats]
    db: list[Floats]
    dX: Floats


def backprop(
    W1: ArrayLike, b1: ArrayLike, W2: ArrayLike, b2: ArrayLike, x: ArrayLike, t: ArrayLike
) -> tuple[Floats, Floats, Floats, Floats]:
    """(dW1, db1, dW2, db2) of ½‖y − t‖², where h = σ(W1·x + b1) and y = σ(W2·h + b2).

    >>> [d.item() for d in backprop([[0]], [0], [[2]], [-1], x=[4], t=[0])]
    [0.25, 0.0625, 0.0625, 0.125]
    """
    x = as_vector(x, "x")
    W1 = as_matrix(W1, "W1", columns=len(x))
    W2 = as_matrix(W2, "W2", columns=len(W1))
    z1 = W1 @ x + as_vector(b1, "b1", length=len(W1))
    h = sigmoid(z1)
    z2 = W2 @ h + as_vector(b2, "b2", length=len(W2))
    delta2 = (sigmoid(z2) - as_vector(t, "t", length=len(W2))) * sigmoid_derivative(z2)
    delta1 = (W2.T @ delta2) * sigmoid_derivative(z1)
    return np.outer(delta1, x), delta1, np.outer(delta2, h), delta2


def random_network(
    widths: Sequence[int],
    rng: np.random.Generator,
    hidden: str = "sigmoid",
    output: str = "sigmoid",
) -> list[Layer]:
    """Layers between the given widths, inputs first: zero biases, and weights that all differ.

    Weights have variance 1 / inputs, so a unit's sum has the size of one input however wide it is.

    >>> [layer.W.shape for layer in random_network([2, 3, 1], np.random.default_rng(0))]
    [(3, 2), (1, 3)]
    """
    widths = [as_count(width, "each width") for width in widths]
    if len(widths) < 2:
        raise ValueError(f"widths must count the inputs and at least one layer, but is {widths}")
    activations = [hidden for _ in widths[2:]] + [output]
    return [
        Layer(rng.standard_normal((units, inputs)) / np.sqrt(inputs), np.zeros(units), activation)
        for (inputs, units), activation in zip(pairwise(widths), activations)
    ]


def forward(network: Sequence[Layer], X: ArrayLike) -> tuple[list[Floats], list[Floats]]:
    """Each layer's weighted sums; and the signals between layers, from X to the outputs.

    >>> forward([Layer([[1, -1]], [0], "relu")], [[1, 3]])
    ([array([[-2.]])], [array([[1., 3.]]), array([[0.]])])
    """
    if not network:
        raise ValueError("the network has no layers")
    sums, signals = [], [as_matrix(X, "X")]
    for number, layer in enumerate(network, start=1):
        takes, given = layer.W.shape[1], signals[-1].shape[1]
        if takes != given:
            raise ValueError(f"layer {number} takes {takes} inputs, but is given {given}")
        sums.append(signals[-1] @ layer.W.T + layer.b)
        signals.append(ACTIVATIONS[layer.activation].value(sums[-1]))
    return sums, signals


def predict(network: Sequence[Layer], X: ArrayLike) -> Floats:
    """The last layer's outputs, a row for each row of X.

    >>> predict([Layer([[1, -1]], [0])], [[3, 3]]).tolist()
    [[0.5]]
    """
    _, signals = forward(network, X)
    return signals[-1]


def gradients(
    network: Sequence[Layer], X: ArrayLike, T: ArrayLike, loss: str = "squared_error"
) -> Gradients:
    """Backpropagation: one pass forwards, then the chain rule from the last layer to the first.

    The cross-entropies apply their own softmax or sigmoid, and so need an "identity" last layer.

    >>> gradients([Layer([[2]], [0], "identity")], X=[[3]], T=[[5]])
    Gradients(loss=0.5, dW=[array([[3.]])], db=[array([1.])], dX=array([[2.]]))
    """
    sums, signals = forward(network, X)
    if loss not in LOSSES:
        raise ValueError(f"loss must be one of {list(LOSSES)}, not {loss!r}")
    if loss != "squared_error" and network[-1].activation != "identity":
        raise ValueError(f"{loss} takes raw scores: make the last layer's activation 'identity'")
    value, upstream = LOSSES[loss](signals[-1], T)
    dW, db = [], []
    for layer, z, inputs in reversed(list(zip(network, sums, signals))):
        delta = upstream * ACTIVATIONS[layer.activation].derivative(z)  # ∂loss/∂z
        dW.append(delta.T @ inputs)
        db.append(delta.sum(axis=0))
        upstream = delta @ layer.W  # ∂loss/∂inputs
    return Gradients(value, dW[::-1], db[::-1], upstream)


def updated(network: Sequence[Layer], slopes: Gradients, eta: float) -> list[Layer]:
    """A new network, one step of size η downhill.

    >>> network = [Layer([[2]], [0], "identity")]
    >>> updated(network, gradients(network, [[3]], [[5]]), eta=0.5)
    [Layer([[0.5]], [-0.5], 'identity')]
    """
    eta = as_positive(eta, "eta")
    return [
        Layer(step_downhill(layer.W, dW, eta), step_downhill(layer.b, db, eta), layer.activation)
        for layer, dW, db in zip(network, slopes.dW, slopes.db, strict=True)
    ]


@contextmanager
def reporting_divergence() -> Iterator[None]:
    """Turn an overflow during training into an error that names its cause.

    >>> with reporting_divergence():
    ...     np.exp(1000)
    Traceback (most recent call last):
    ValueError: training diverged: try a smaller eta, or smaller inputs
    """
    try:
        with np.errstate(over="raise"):
            yield
    except FloatingPointError:
        raise ValueError("training diverged: try a smaller eta, or smaller inputs") from None


def train(
    network: Sequence[Layer],
    X: ArrayLike,
    T: ArrayLike,
    eta: float,
    epochs: int,
    *,
    loss: str = "squared_error",
    batch_size: int | None = None,
    rng: np.random.Generator | None = None,
) -> tuple[list[Layer], Floats]:
    """The network after gradient descent, and each batch's loss just before its step.

    A step uses every row unless `batch_size` is given; a generator shuffles each epoch.

    >>> train([Layer([[0]], [0], "identity")], [[1]], [[4]], eta=0.25, epochs=2)
    ([Layer([[1.5]], [1.5], 'identity')], array([8., 2.]))
    """
    X, T = as_matrix(X, "X"), as_matrix(T, "T")
    if len(T) != len(X):
        raise ValueError(f"T must have a row for each of X's {len(X)}, but has {len(T)}")
    losses = []
    with reporting_divergence():
        for rows in batches(len(X), epochs, batch_size, rng):
            slopes = gradients(network, X[rows], T[rows], loss)
            network = updated(network, slopes, eta)
            losses.append(slopes.loss)
    return list(network), np.array(losses)


def sigmoid_staircase(
    f: Callable[[Floats], ArrayLike], low: float, high: float, units: int
) -> list[Layer]:
    """A network with one hidden layer that follows f from `low` to `high`, with no training.

    The range is cut into `units` cells. Each has a sigmoid at its middle, which rises by as much
    as f does across the cell, while its own argument grows by 8.

    >>> predict(sigmoid_staircase(np.square, 0, 4, units=100), [[1], [3]]).round(2).tolist()
    [[1.0], [9.0]]
    """
    units = as_count(units, "units")
    width = as_positive(high - low, "high − low") / units
    steepness = 8 / width
    edges = np.linspace(low, high, units + 1)
    middles = edges[1:] - width / 2
    heights = np.broadcast_to(as_array(f(edges), "the values of f"), edges.shape)
    return [
        Layer(np.full((units, 1), steepness), -steepness * middles),
        Layer([np.diff(heights)], heights[:1], "identity"),
    ]
