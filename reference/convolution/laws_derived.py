"""For the laws: sizes to test, and SymPy's outputs and gradients at those sizes, compiled."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from lemmata.reference.arrays import Floats, Integers
from lemmata.reference.backprop import Layer
from lemmata.reference.convolution import symbolic
from lemmata.reference.convolution.network import ConvNet
from lemmata.reference.descent.symbolic import real_matrix
from lemmata.reference.kit.strategies import arrays

Compiled = Callable[..., list[Floats]]

SHAPE, CLASSES, KERNELS, SIZE = (3, 5), 3, 2, 2
PARAMETERS = 25  # 8 in the kernels and 2 biases; 12 dense weights and 3 biases


class Layout(NamedTuple):
    image: tuple[int, int]
    kernel: tuple[int, int]
    stride: int = 1
    padding: int = 0

    @property
    def options(self) -> dict[str, int]:
        """Only those that are not the defaults, so that the defaults are tested too."""
        given = {"stride": self.stride, "padding": self.padding}
        return dict(given.items() - self._field_defaults.items())


def layouts() -> st.SearchStrategy[Layout]:
    return st.sampled_from(
        [
            Layout((3, 4), (2, 3)),
            Layout((2, 3), (2, 3)),
            Layout((4, 5), (2, 1), stride=2),
            Layout((2, 3), (3, 2), padding=1),
            Layout((3, 2), (2, 3), stride=3, padding=2),
        ]
    )


@st.composite
def layouts_and_arrays(draw: st.DrawFn) -> tuple[Layout, Floats, Floats, Floats]:
    """A layout, with an image, a kernel and an upstream gradient to suit."""
    layout = draw(layouts())
    image, kernel = draw(arrays(*layout.image)), draw(arrays(*layout.kernel))
    return layout, image, kernel, draw(arrays(*output_shape(layout)))


def _compiled(arguments: Sequence[sp.Matrix], results: Sequence[sp.Matrix]) -> Compiled:
    flat = [entry for result in results for entry in result]
    function = sp.lambdify([list(argument) for argument in arguments], flat, "math", cse=True)
    ends = np.cumsum([len(result) for result in results])

    def evaluate(*values: Floats) -> list[Floats]:
        parts = np.split(np.array(function(*map(np.ravel, values)), dtype=float), ends)
        return [part.reshape(result.shape) for part, result in zip(parts, results)]

    return evaluate


@cache
def _written_out(layout: Layout) -> tuple[sp.Matrix, sp.Matrix, sp.Matrix]:
    image, kernel = real_matrix("x", *layout.image), real_matrix("k", *layout.kernel)
    return image, kernel, symbolic.conv2d(image, kernel, layout.stride, layout.padding)


def output_shape(layout: Layout) -> tuple[int, int]:
    *_, output = _written_out(layout)
    return output.rows, output.cols


@cache
def convolution(layout: Layout) -> Compiled:
    """(image, kernel, upstream) ↦ the output, and the gradients for the image and the kernel."""
    image, kernel, output = _written_out(layout)
    g = real_matrix("g", *output.shape)
    slopes = [symbolic.backward(output, g, symbols) for symbols in (image, kernel)]
    return _compiled([image, kernel, g], [output, *slopes])


@cache
def jacobian(layout: Layout) -> Compiled:
    """kernel ↦ the derivative of each output by each pixel."""
    image, kernel, output = _written_out(layout)
    return _compiled([kernel], [sp.Matrix(list(output)).jacobian(list(image))])


@cache
def pooling(
    kind: str, shape: tuple[int, int], size: int, stride: int
) -> tuple[tuple[int, int], Compiled]:
    """The output's shape; and (image, upstream) ↦ the output and the image's gradient."""
    image = real_matrix("x", *shape)
    output = {"max": symbolic.max_pool, "mean": symbolic.mean_pool}[kind](image, size, stride)
    g = real_matrix("g", *output.shape)
    return output.shape, _compiled([image, g], [output, symbolic.backward(output, g, image)])


@cache
def _convnet() -> Compiled:
    net = symbolic.convnet(SHAPE, CLASSES, KERNELS, SIZE)
    parameters = sp.Matrix(net.parameters)
    results = [net.scores, sp.Matrix([net.loss]), parameters.applyfunc(net.loss.diff)]
    return _compiled([parameters, net.image, net.target], results)


def convnet(values: Floats, images: Floats, labels: Integers) -> tuple[Floats, float, Floats]:
    """Each image's scores, and the mean loss and gradient, for the parameters `values`."""
    each = [_convnet()(values, image, t) for image, t in zip(images, np.eye(CLASSES)[labels])]
    scores, losses, slopes = (np.array(part)[..., 0] for part in zip(*each))
    return scores, losses.mean(), slopes.mean(axis=0)


def network_of(values: Floats) -> ConvNet:
    kernels, biases, W, c = np.split(values, np.cumsum([KERNELS * SIZE**2, KERNELS, 4 * CLASSES]))
    head = [Layer(W.reshape(CLASSES, -1), c, "identity")]
    return ConvNet(kernels.reshape(KERNELS, 1, SIZE, SIZE), biases, head)


def values_of(net: ConvNet) -> Floats:
    (dense,) = net.head
    return np.concatenate([part.ravel() for part in (net.kernels, net.biases, dense.W, dense.b)])
