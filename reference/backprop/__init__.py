"""Activations, losses and multilayer networks that learn by backpropagation."""

from lemmata.reference.backprop.activations import (
    ACTIVATIONS,
    log_softmax,
    relu,
    relu_derivative,
    sigmoid,
    sigmoid_derivative,
    softmax,
    tanh,
    tanh_derivative,
)
from lemmata.reference.backprop.losses import (
    LOSSES,
    Loss,
    binary_cross_entropy,
    cross_entropy,
    squared_error,
)
from lemmata.reference.backprop.numeric import (
    Gradients,
    Layer,
    backprop,
    forward,
    gradients,
    predict,
    random_network,
    sigmoid_staircase,
    train,
    updated,
)

__all__ = [
    "ACTIVATIONS",
    "LOSSES",
    "Gradients",
    "Layer",
    "Loss",
    "backprop",
    "binary_cross_entropy",
    "cross_entropy",
    "forward",
    "gradients",
    "log_softmax",
    "predict",
    "random_network",
    "relu",
    "relu_derivative",
    "sigmoid",
    "sigmoid_derivative",
    "sigmoid_staircase",
    "softmax",
    "squared_error",
    "tanh",
    "tanh_derivative",
    "train",
    "updated",
]
