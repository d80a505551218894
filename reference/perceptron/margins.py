"""How much room separable data leaves, and what that promises about training."""

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_vector
from lemmata.reference.neurons import separability
from lemmata.reference.perceptron.numeric import signed_rows, train


def margin(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> float:
    """The least distance of a row from the plane wᵀx = 0; negative if one is on the wrong side.

    Labels are ±1 and there is no bias: for one, give X a column of ones.

    >>> margin([[1, 2], [-2, -1]], [1, -1], w=[3, 4])
    2.0
    """
    signed = signed_rows(X, y)
    w = as_vector(w, "w", length=signed.shape[1])
    if not w.any():
        raise ValueError("w is zero, so it defines no plane")
    return float((signed @ w).min() / np.linalg.norm(w))


def widest_direction(X: ArrayLike, y: ArrayLike) -> Floats:
    """The unit vector w with the greatest `margin`.

    >>> widest_direction([[1, 2], [-1, 2]], [1, -1]).round(12) + 0
    array([1., 0.])
    """
    from scipy.optimize import nnls  # slow to import, and only this function needs it

    signed = signed_rows(X, y)
    signed /= np.abs(signed).max() or 1
    # The best w points at the average of the signed rows that is nearest the origin, and
    # non-negative least squares finds which rows take part in that average.
    system = np.vstack([signed.T, np.ones(len(signed))])
    shares = nnls(system, np.r_[np.zeros(signed.shape[1]), 1], maxiter=100 * len(signed))[0]
    # Those rows lie on the margin. Solving for w from that loses fewer digits than averaging.
    support = signed[shares > 0]
    w = np.linalg.lstsq(support, np.ones(len(support)), rcond=None)[0]
    if (signed @ w).min() < 1 - 1e-3:
        raise ValueError(
            "no plane through the origin separates the labels by a margin that float64 can "
            "resolve; if a bias is wanted, give X a column of ones"
        )
    return np.asarray(w / np.linalg.norm(w), dtype=np.float64)


def mistake_bound(X: ArrayLike, y: ArrayLike) -> float:
    """Novikoff's (R/γ)², for the longest row R and the greatest margin γ.

    From zero weights the ±1 rule makes no more updates than this.

    >>> round(mistake_bound([[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]], [-1, -1, -1, 1]), 6)
    51.0
    """
    radius = np.linalg.norm(signed_rows(X, y), axis=1).max()
    return float((radius / margin(X, y, widest_direction(X, y))) ** 2)


def fit(X: ArrayLike, t: ArrayLike, max_epochs: int = 1000) -> Floats:
    """Weights (b, w…) that get every 0/1 target right, or an error that says why there are none.

    >>> fit([[0], [1]], [0, 1])
    array([0., 1.])
    >>> fit([[0], [1], [2]], [0, 1, 0])
    Traceback (most recent call last):
    ValueError: the classes are not linearly separable, so no number of epochs is enough
    """
    run = train(X, t, max_epochs=max_epochs)
    if not run.converged:
        raise ValueError(
            f"the classes are separable, but not within {max_epochs:,} epochs: centre and scale "
            "the features, or raise max_epochs"
            if separability(X, t).separable
            else "the classes are not linearly separable, so no number of epochs is enough"
        )
    return run.weights
