"""Convolution, pooling and a whole small network, written out pixel by pixel."""

from collections.abc import Callable
from typing import NamedTuple

import sympy as sp

from lemmata.reference.backprop.symbolic import cross_entropy
from lemmata.reference.descent.symbolic import real_matrix

Reduction = Callable[[sp.Matrix], sp.Expr]


def slide(image: sp.Matrix, shape: tuple[int, int], stride: int, reduce: Reduction) -> sp.Matrix:
    """Reduce each window that fits to one value. No formula for the output's size is used.

    >>> slide(sp.Matrix([[1, 2, 3, 4, 5]]), (1, 2), 2, sum)
    Matrix([[3, 7]])
    """
    height, width = shape
    tops = [i for i in range(0, image.rows, stride) if i + height <= image.rows]
    lefts = [j for j in range(0, image.cols, stride) if j + width <= image.cols]
    return sp.Matrix([[reduce(image[i : i + height, j : j + width]) for j in lefts] for i in tops])


def conv2d(image: sp.Matrix, kernel: sp.Matrix, stride: int = 1, padding: int = 0) -> sp.Matrix:
    """The sum of kernel × pixels in each window, with the kernel not flipped.

    >>> conv2d(real_matrix("x", 1, 3), real_matrix("k", 1, 2))
    Matrix([[k_11*x_11 + k_12*x_12, k_11*x_12 + k_12*x_13]])
    """
    margin = sp.zeros(padding)
    padded = sp.diag(margin, image, margin)
    return slide(padded, kernel.shape, stride, lambda window: weighted_sum(kernel, window))


class Largest(sp.Function):  # type: ignore[misc]  # SymPy has no types
    """The maximum. SymPy's `Max` spends seconds trying to order its arguments; this does not.

    >>> a, b = sp.symbols("a b")
    >>> Largest(a, 2 * b).diff(b).subs({a: 1, b: 3})
    2
    """

    is_real = True
    _imp_ = staticmethod(lambda *values: max(values))  # for lambdify

    @classmethod
    def eval(cls, *values: sp.Expr) -> sp.Expr | None:
        return max(values) if all(value.is_Number for value in values) else None

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        """Away from ties, the maximum is one of its arguments, and ignores the rest."""
        return sp.KroneckerDelta(self.args[argindex - 1], self, evaluate=False)


def max_pool(image: sp.Matrix, size: int, stride: int) -> sp.Matrix:
    """The largest value in each window.

    >>> max_pool(sp.Matrix([[1, 2], [4, 3]]), 2, 2)
    Matrix([[4]])
    """
    return slide(image, (size, size), stride, lambda window: Largest(*window))


def mean_pool(image: sp.Matrix, size: int, stride: int) -> sp.Matrix:
    """The mean of each window.

    >>> mean_pool(sp.Matrix([[1, 2], [3, 4]]), 2, 2)
    Matrix([[5/2]])
    """
    return slide(image, (size, size), stride, lambda window: sp.Add(*window) / len(window))


def weighted_sum(weights: sp.Matrix, values: sp.Matrix) -> sp.Expr:
    """Multiply entry by entry, and add.

    >>> weighted_sum(sp.Matrix([[1, 10]]), sp.Matrix([[2, 3]]))
    32
    """
    return sp.Add(*weights.multiply_elementwise(values))


def backward(output: sp.Matrix, upstream: sp.Matrix, symbols: sp.Matrix) -> sp.Matrix:
    """A loss's gradient for the symbols, if its gradient for the output is `upstream`.

    >>> x, k = real_matrix("x", 1, 3), real_matrix("k", 1, 2)
    >>> backward(conv2d(x, k), real_matrix("g", 1, 2), k)
    Matrix([[g_11*x_11 + g_12*x_12, g_11*x_12 + g_12*x_13]])
    """
    return symbols.applyfunc(weighted_sum(upstream, output).diff)


class ConvNet(NamedTuple):
    """The symbols of a network, and its scores and loss on one image in terms of them."""

    image: sp.Matrix
    target: sp.Matrix
    parameters: list[sp.Symbol]  # kernels, their biases, the dense weights, their biases
    scores: sp.Matrix
    loss: sp.Expr


def convnet(shape: tuple[int, int], classes: int, kernels: int, size: int) -> ConvNet:
    """Convolution, ReLU, 2 × 2 max pooling, a dense layer and the cross-entropy, as one formula.

    >>> len(convnet((2, 2), classes=2, kernels=1, size=1).parameters)
    6
    """
    image, target = real_matrix("x", *shape), real_matrix("t", classes)
    bank = [real_matrix(f"k{n}", size, size) for n in range(kernels)]
    biases = real_matrix("b", kernels)
    features = []
    for kernel, bias in zip(bank, biases):
        sums = conv2d(image, kernel)
        sums += bias * sp.ones(*sums.shape)
        # The largest rectified sum is the largest of 0 and the sums.
        features += slide(sums, (2, 2), 2, lambda window: Largest(0, *window))
    W, c = real_matrix("W", classes, len(features)), real_matrix("c", classes)
    scores = W * sp.Matrix(features) + c
    parameters = [symbol for part in (*bank, biases, W, c) for symbol in part]
    return ConvNet(image, target, parameters, scores, cross_entropy(scores, target))
