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
        # In a list of names NumPy would turn a missing label into the name "nan".
        originals = np.asarray(y, dtype=object) if labels.dtype.kind == "U" else labels
        classes, codes = np.unique(originals, return_inverse=True)
    except TypeError:
        raise ValueError("y has a missing label, or mixes names with numbers") from None
    for label in classes.tolist():
        if label is None or (isinstance(label, float) and not label.is_integer()):
            raise ValueError(f"y holds {label}, but a label must be a whole number or a name")
    return classes.astype(labels.dtype), codes


def column_names(table: object) -> tuple[object, ...]:
    """A data frame's column names; other tables have none.

    >>> column_names([[1, 2]])
    ()
    """
    return tuple(getattr(table, "columns", ()))


def require_column_order(Q: object, trained: tuple[object, ...], name: str = "Q") -> None:
    """Refuse a data frame whose named columns are not the training data's, in the same order.

    >>> from types import SimpleNamespace as Frame
    >>> require_column_order(Frame(columns=["age"]), trained=("mass",))
    Traceback (most recent call last):
    ValueError: Q has the columns ('age',), but X has ('mass',)
    """
    asked = column_names(Q)
    if asked == trained or not asked or not trained:
        return
    if set(asked) == set(trained):
        raise ValueError(
            f"{name} has its columns in the order {asked}, but X in the order {trained}"
        )
    if all(isinstance(column, str) for column in (*asked, *trained)):  # else, merely numbered
        raise ValueError(f"{name} has the columns {asked}, but X has {trained}")
