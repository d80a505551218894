"""The data sets and published figures that ship with the package.

README.md, beside this file, gives each set's source, credit and licence. Every call returns
fresh arrays, which the caller may change.
"""

import csv
from dataclasses import dataclass, replace
from importlib.resources import files

import numpy as np

from lemmata.reference.arrays import Floats, Integers

__all__ = ["Dataset", "digits", "iris", "penguins", "vehicles"]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled samples: row i of `X` belongs to the class named `classes[y[i]]`."""

    X: Floats
    y: Integers
    features: tuple[str, ...]
    classes: tuple[str, ...]


def penguins(*, keep_unmeasured: bool = False) -> Dataset:
    """Four measurements of 342 Palmer penguins. `keep_unmeasured` adds two birds that are all NaN.

    >>> birds = penguins()
    >>> birds.X.shape, birds.classes
    ((342, 4), ('Adelie', 'Chinstrap', 'Gentoo'))
    """
    birds = _read_table("penguins.csv")
    kept = keep_unmeasured | np.isfinite(birds.X).all(axis=1)
    return replace(birds, X=birds.X[kept], y=birds.y[kept])


def iris(*, uci: bool = False) -> Dataset:
    """Four measurements of 150 irises, as Fisher printed them or with the UCI copy's three slips.

    >>> int((iris().X != iris(uci=True).X).sum())
    3
    """
    flowers = _read_table("iris.csv")
    if uci:
        flowers.X[[34, 37]] = [4.9, 3.1, 1.5, 0.1]
    return flowers


def digits() -> Dataset:
    """500 MNIST digits, each 28 rows of 28 pixels from 0 (paper) to 1 (ink), flattened.

    The labels run 0, 1, … 9, 0, 1, …, so the first 10n rows hold n of each digit.

    >>> digits().X.shape, digits().y[:12].tolist()
    ((500, 784), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1])
    """
    with files(__name__).joinpath("digits.npz").open("rb") as file, np.load(file) as archive:
        return Dataset(
            X=archive["pixels"] / 255,
            y=archive["labels"].astype(np.int64),
            features=tuple(f"pixel_{row}_{column}" for row, column in np.ndindex(28, 28)),
            classes=tuple("0123456789"),
        )


def vehicles() -> Dataset:
    """Six features of 15 made-up vehicles, in units of very different sizes.

    >>> vehicles().features
    ('length_m', 'width_m', 'height_m', 'mass_kg', 'wheels', 'seats')
    """
    return _read_table("vehicles.csv")


def _read_table(name: str) -> Dataset:
    """A CSV file of numbers whose last column names the class."""
    text = files(__name__).joinpath(name).read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    classes, y = np.unique([row[-1] for row in rows], return_inverse=True)
    X = np.array([row[:-1] for row in rows], dtype=np.float64)
    return Dataset(X, y.astype(np.int64), tuple(header[:-1]), tuple(classes.tolist()))
