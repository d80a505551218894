"""What the exercises that slide a window over an image share."""

import numpy as np

from lemmata.exercises.kit import Case
from lemmata.exercises.kit.pictures import side_by_side
from lemmata.reference.arrays import Floats
from lemmata.reference.plots import Figure

LIBRARIES = ["scipy.signal", "scipy.ndimage", "skimage", "cv2", "torch", "tensorflow"]
AUTODIFF = ["torch", "tensorflow", "jax", "autograd"]


def pixels(rng: np.random.Generator, rows: int, columns: int) -> Floats:
    """Whole numbers more often than not, since they make a counterexample easy to follow."""
    return rng.uniform(-6, 6, (rows, columns)).round(rng.choice([0, 0, 0, 1, 3]))


def image_and_kernel(rng: np.random.Generator) -> Case:
    height, width = rng.choice([1, 2, 2, 3, 3, 4], 2)
    down, across = rng.integers(0, 5, 2) * (rng.random() < 0.88)
    if rng.random() < 0.3:
        width, across = height, down
    return {
        "image": pixels(rng, height + down, width + across),
        "kernel": pixels(rng, height, width),
        "stride": rng.choice([1, 1, 1, 2, 2, 3]),
    }


def patterned(rows: int, columns: int) -> Floats:
    """Fixed pixels from 0 to 250, with no symmetry."""
    counted = np.arange(1.0, rows * columns + 1).reshape(rows, columns)
    return np.asarray(counted**2 * 37 % 251)


def comparison(image: Floats, got: Floats, expected: Floats) -> Figure | None:
    if min(expected.shape) < 2:
        return None
    caption = (
        "An image, your result and the expected one. Colour shows the sign, and depth the size."
    )
    return side_by_side(caption, {"image": image, "yours": got, "expected": expected})
