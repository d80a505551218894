"""The energy of a network of spins, what one flip does to it, and the load that it can bear."""

from functools import cache
from itertools import combinations

import sympy as sp

from lemmata.reference.descent.symbolic import real_matrix

h, m = sp.symbols("h m", real=True)
alpha, sigma, y = sp.symbols("alpha sigma y", positive=True)


def spins(n: int, letter: str = "s") -> sp.Matrix:
    """A column of n symbols, each standing for ±1.

    >>> spins(2).T
    Matrix([[s_1, s_2]])
    """
    return real_matrix(letter, n)


def couplings(n: int) -> sp.Matrix:
    """A general symmetric matrix with a zero diagonal.

    >>> couplings(2).tolist()
    [[0, w_12], [w_12, 0]]
    """
    W = sp.zeros(n)
    for i, j in combinations(range(n), 2):
        W[i, j] = W[j, i] = sp.Symbol(f"w_{i + 1}{j + 1}", real=True)
    return W


def energy(W: sp.Matrix, s: sp.Matrix, field: sp.Expr = 0) -> sp.Expr:
    """Each pair of spins contributes −w·s·s′ once, and each spin −field·s.

    >>> energy(couplings(2), spins(2), h)
    -h*(s_1 + s_2) - s_1*s_2*w_12
    """
    pairs = sp.Add(*(W[i, j] * s[i] * s[j] for i, j in combinations(range(len(s)), 2)))
    return -pairs - field * sum(s)


def flip_cost(W: sp.Matrix, s: sp.Matrix, i: int) -> sp.Expr:
    """The change in energy when neuron i, counted from 0, changes sign.

    >>> flip_cost(couplings(3), spins(3), 0)
    2*s_1*(s_2*w_12 + s_3*w_13)
    """
    flipped = s.copy()
    flipped[i] = -s[i]
    return sp.factor(energy(W, flipped) - energy(W, s))


def hebbian_weights(pattern: sp.Matrix) -> sp.Matrix:
    """Each weight is the rate at which it lowers the pattern's energy.

    >>> hebbian_weights(spins(2, "y")).tolist()
    [[0, y_1*y_2], [y_1*y_2, 0]]
    """
    W = couplings(len(pattern))
    return W.applyfunc(lambda w: w if w == 0 else -energy(W, pattern).diff(w))


def with_unit_spins(expression: sp.Expr, *states: sp.Matrix) -> sp.Expr:
    """Expand, and use that the square of each spin of `states` is 1.

    >>> s = spins(2)
    >>> with_unit_spins((s[0] + s[1]) ** 2, s)
    2*s_1*s_2 + 2
    """
    return sp.expand(expression).subs({spin**2: 1 for state in states for spin in state})


@cache
def next_overlap() -> sp.Expr:
    """The mean sign of an input that is a signal m plus Gaussian crosstalk of deviation σ.

    >>> next_overlap()
    erf(sqrt(2)*m/(2*sigma))
    """
    z = sp.Symbol("z", real=True)
    below = sp.integrate(sp.exp(-(z**2) / 2) / sp.sqrt(2 * sp.pi), z)
    # The sign is +1 above z = −m/σ and −1 below it.
    edge = below.subs(z, -m / sigma)
    return (below.subs(z, sp.oo) - edge) - (edge - below.subs(z, -sp.oo))


def bit_error_rate() -> sp.Expr:
    """The share of wrong signs one step from a stored pattern, where m = 1 and σ² is the load α.

    >>> bit_error_rate()
    1/2 - erf(sqrt(2)/(2*sqrt(alpha)))/2
    """
    return (1 - next_overlap().subs({m: 1, sigma: sp.sqrt(alpha)})) / 2


def sustainable_load() -> sp.Expr:
    """The load at which a memory with signal-to-noise ratio y = m/(σ√2) sustains itself.

    Mean-field theory asks that the overlap m be its own next overlap, and that the crosstalk,
    amplified by the network's response C to it, be σ = √α/(1 − C).

    >>> round(sustainable_load().subs(y, 1.5), 3)
    0.138
    """
    signal = {m: sp.sqrt(2) * sigma * y}
    (crosstalk,) = sp.solve((next_overlap() - m).subs(signal), sigma, check=False)
    response = next_overlap().diff(m).subs(signal)
    return sp.expand(sigma * (1 - response)).subs(sigma, crosstalk) ** 2
