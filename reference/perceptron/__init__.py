"""The perceptron: its learning rule, step by step or to the end, and its margin."""

from lemmata.reference.perceptron.layers import small_random_weights, train_layer
from lemmata.reference.perceptron.margins import fit, margin, mistake_bound, widest_direction
from lemmata.reference.perceptron.numeric import (
    Run,
    Step,
    perceptron_signed,
    predict,
    train,
    train_perceptron,
    train_signed,
)

__all__ = [
    "Run",
    "Step",
    "fit",
    "margin",
    "mistake_bound",
    "perceptron_signed",
    "predict",
    "small_random_weights",
    "train",
    "train_layer",
    "train_perceptron",
    "train_signed",
    "widest_direction",
]
