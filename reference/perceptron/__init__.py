"""The perceptron: its learning rule, step by step or to the end, and its margin."""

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
    "perceptron_signed",
    "predict",
    "train",
    "train_perceptron",
    "train_signed",
]
