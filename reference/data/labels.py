"""Checks what a classifier is given: the labels of its samples, and the queries."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lemmata.reference.arrays import Integers

Labels = NDArray[Any]  # whole numbers or names


def as_classes(y: ArrayLike, count: int) -> tuple[Labels, Integers]:
    """The different labels in order, and each sample's place among them.

    >>> as_classes([7, -1, 7], count=3)
    (array([-1,  7]), array([1, 0, 1]))
    """
    labels = np.asarray(y)
    if labels.shape != (count,):
        raise ValueError(f"y must be a vector of {count} labels, but has shape {labels.shape}")
    try:
        classes, codes = np.unique(labels, return_inverse=True)
    except TypeError:
        raise ValueError("y has a missing label, or mixes names with numbers") from None
    for label in classes.tolist():
        if label is None or (isinstance(label, float) and not label.is_integer()):
            raise ValueError(f"y holds {label}, but a label must be a whole number or a name")
    return classes, codes


def require_same_columns(X: object, Q: object) -> None:
    """Refuse two data frames that name the same columns in different orders.

    >>> require_same_columns([[1, 2]], [[3, 4]])
    """
    trained, asked = (list(getattr(frame, "columns", ())) for frame in (X, Q))
    if trained != asked and set(trained) == set(asked):
        raise ValueError(f"Q has its columns in the order {asked}, but X in the order {trained}")
