"""Convolution and pooling, forwards and backwards.

As in most neural network libraries, the kernel is not flipped: signal processing would call this
cross-correlation. Windows that overhang the image are dropped.
"""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference.arrays import Floats, as_array, as_count, as_matrix

PREWITT_X = ((-1, 0, 1), (-1, 0, 1), (-1, 0, 1))  # brighter to the right: a vertical edge
PREWITT_Y = ((-1, -1, -1), (0, 0, 0), (1, 1, 1))  # brighter below: a horizontal edge
FEW_PIXELS = 2**16  # a copy of this many stays in the processor's cache
MANY_PRODUCTS = 200  # for each pixel: beyond this, Fourier transforms are quicker


def output_size(n: int, k: int, stride: int = 1, padding: int = 0) -> int:
    """How many windows of length k fit along n pixels, with `padding` zeros at each end.

    >>> output_size(227, 11, stride=4)
    55
    """
    room = as_count(n, "the image's size") + 2 * as_count(padding, "padding", least=0)
    return _places(room, as_count(k, "the window's size"), as_count(stride, "stride"))


def _places(room: int, k: int, stride: int) -> int:
    if k > room:
        raise ValueError(f"a window of size {k} does not fit in {room} pixels")
    return (room - k) // stride + 1


def windows_of(images: Floats, shape: tuple[int, ...], stride: int) -> Floats:
    """A view, not a copy: entry [..., u, v, i, j] is pixel (u, v) of the window at place (i, j).

    >>> windows_of(np.array([[1.0, 2.0, 3.0]]), (1, 2), stride=1)[:, :, 0, 1].tolist()
    [[2.0, 3.0]]
    """
    images, stride = np.ascontiguousarray(images), as_count(stride, "stride")
    sizes, steps = images.shape, images.strides
    places = _places(sizes[-2], shape[0], stride), _places(sizes[-1], shape[1], stride)
    steps += stride * steps[-2], stride * steps[-1]
    # NumPy checks that the view stays inside the buffer.
    return np.ndarray(sizes[:-2] + shape + places, images.dtype, images, 0, steps)


def _padded(images: Floats, padding: int) -> Floats:
    if not as_count(padding, "padding", least=0):
        return images
    return np.pad(images, [(0, 0)] * (images.ndim - 2) + [(padding, padding)] * 2)


def _as_upstream(upstream: ArrayLike, shape: tuple[int, ...]) -> Floats:
    upstream = as_array(upstream, "upstream")
    if upstream.shape != shape:
        raise ValueError(f"upstream must have the output's shape, {shape}, not {upstream.shape}")
    return upstream


def conv2d(image: ArrayLike, kernel: ArrayLike, stride: int = 1, padding: int = 0) -> Floats:
    """Slide the kernel over the image, and at each place add up kernel × pixels.

    With up to 200 entries in the kernel these are plain sums, exact for whole numbers. With more,
    every output may carry rounding error in proportion to the image's largest pixel.

    >>> conv2d([[1, 2, 4], [0, 0, 5]], [[-1, 1]]).tolist()
    [[1.0, 2.0], [0.0, 5.0]]
    """
    kernel, padded = as_matrix(kernel, "kernel"), _padded(as_matrix(image, "image"), padding)
    windows = windows_of(padded, kernel.shape, stride)
    if windows.size <= FEW_PIXELS:  # copy each window into a column: one product sums them all
        output: Floats = kernel.ravel().dot(windows.reshape(kernel.size, -1))
        return output.reshape(windows.shape[2:])
    if windows.size > MANY_PRODUCTS * padded.size:
        return _by_fourier(padded, kernel)[::stride, ::stride]
    output = np.zeros(windows.shape[2:])
    for v, weights in enumerate(kernel.T):  # too many to copy, so take the kernel by columns
        output += weights @ windows[:, v].swapaxes(0, 1)
    return output


def _by_fourier(image: Floats, kernel: Floats) -> Floats:
    """The convolution theorem: the output's spectrum is the product of the other two."""
    shape = [32 * math.ceil(n / 32) for n in image.shape]  # a length with many factors is quickest
    spectrum = np.fft.rfft2(image, shape) * np.fft.rfft2(kernel, shape).conj()
    rows, columns = np.subtract(image.shape, kernel.shape) + 1
    return np.fft.irfft2(spectrum, shape)[:rows, :columns]  # further windows would wrap around


def conv2d_backward(
    image: ArrayLike, kernel: ArrayLike, upstream: ArrayLike, stride: int = 1, padding: int = 0
) -> tuple[Floats, Floats]:
    """A loss's gradients for the image and the kernel, given that for the output, `upstream`.

    >>> conv2d_backward([[1, 2, 4]], [[-1, 1]], upstream=[[1, 10]])
    (array([[-1., -9., 10.]]), array([[21., 42.]]))
    """
    image, kernel = as_matrix(image, "image"), as_matrix(kernel, "kernel")
    places = (output_size(n, k, stride, padding) for n, k in zip(image.shape, kernel.shape))
    upstream = _as_upstream(upstream, tuple(places))
    d_images, d_kernels = conv_layer_backward(
        image[None, None], kernel[None, None], upstream[None, None], stride, padding
    )
    return d_images[0, 0], d_kernels[0, 0]


def _as_stacks(images: ArrayLike, kernels: ArrayLike) -> tuple[Floats, Floats]:
    images, kernels = as_array(images, "images", ndim=4), as_array(kernels, "kernels", ndim=4)
    if not kernels.size:
        raise ValueError(f"kernels is empty: it has shape {kernels.shape}")
    if images.shape[1] != kernels.shape[1]:
        raise ValueError(
            f"the images have {images.shape[1]} channels, but the kernels {kernels.shape[1]}"
        )
    return images, kernels


def conv_layer(images: ArrayLike, kernels: ArrayLike, stride: int = 1, padding: int = 0) -> Floats:
    """A feature map for every image and every kernel, each summed over the channels.

    Axes are (image, channel, row, column) and (kernel, channel, row, column); the result's are
    (image, kernel, row, column).

    >>> conv_layer(np.ones((10, 3, 28, 28)), np.ones((8, 3, 5, 5))).shape
    (10, 8, 24, 24)
    """
    images, kernels = _as_stacks(images, kernels)
    windows = windows_of(_padded(images, padding), kernels.shape[2:], stride)
    maps = np.empty((len(images), len(kernels), *windows.shape[-2:]))
    for n, image in enumerate(windows):  # tensordot copies the windows: one image's at a time
        maps[n] = np.tensordot(kernels, image, axes=3)
    return maps


def conv_layer_backward(
    images: ArrayLike, kernels: ArrayLike, upstream: ArrayLike, stride: int = 1, padding: int = 0
) -> tuple[Floats, Floats]:
    """A loss's gradients for the images and kernels of `conv_layer`, given that for its output.

    >>> conv_layer_backward([[[[1, 2]]]], [[[[3]]]], upstream=[[[[1, 10]]]])
    (array([[[[ 3., 30.]]]]), array([[[[21.]]]]))
    """
    images, kernels = _as_stacks(images, kernels)
    padded = _padded(images, padding)
    windows = windows_of(padded, kernels.shape[2:], stride)
    upstream = _as_upstream(upstream, (len(images), len(kernels), *windows.shape[-2:]))
    d_padded, d_kernels = np.zeros(padded.shape), np.zeros(kernels.shape)
    d_windows = windows_of(d_padded, kernels.shape[2:], stride)
    # Weight (u, v) met pixel (u, v) of every window, so each is the other's gradient.
    for u, v in np.ndindex(kernels.shape[2:]):
        d_kernels[..., u, v] = np.einsum("nkij,ncij->kc", upstream, windows[:, :, u, v])
        d_windows[:, :, u, v] += np.einsum("nkij,kc->ncij", upstream, kernels[..., u, v])
    rows, columns = images.shape[2:]
    return d_padded[..., padding : padding + rows, padding : padding + columns], d_kernels


def _pooling_windows(image: ArrayLike, size: int, stride: int | None) -> tuple[Floats, int]:
    image = as_array(image, "image")
    if image.ndim < 2:
        raise ValueError(f"image must have rows and columns, but has shape {image.shape}")
    size = as_count(size, "the window's size")
    stride = size if stride is None else stride
    return windows_of(image, (size, size), stride), stride


def max_pool(image: ArrayLike, size: int, stride: int | None = None) -> Floats:
    """The largest value in each square window of an image, or of each image in a stack.

    Unless a stride is given, the windows lie side by side.

    >>> max_pool([[1, 2, -7, -5], [4, 3, -6, -8]], size=2).tolist()
    [[4.0, -5.0]]
    """
    windows, _ = _pooling_windows(image, size, stride)
    largest: Floats = windows.max(axis=-4).max(axis=-3)
    return largest


def mean_pool(image: ArrayLike, size: int, stride: int | None = None) -> Floats:
    """As `max_pool`, with the mean of each window.

    >>> mean_pool([[1, 2], [4, 3]], size=2).tolist()
    [[2.5]]
    """
    windows, _ = _pooling_windows(image, size, stride)
    means: Floats = windows.mean(axis=-4).mean(axis=-3)
    return means


def max_pool_backward(
    image: ArrayLike, upstream: ArrayLike, size: int, stride: int | None = None
) -> Floats:
    """Hand each window's gradient to its largest pixel: the first in reading order, in a tie.

    >>> max_pool_backward([[1, 4], [4, 3]], upstream=[[7]], size=2).tolist()
    [[0.0, 7.0], [0.0, 0.0]]
    """
    windows, stride = _pooling_windows(image, size, stride)
    largest = max_pool(image, size, stride)
    unclaimed = _as_upstream(upstream, largest.shape)
    d_image = np.zeros(np.shape(image))
    d_windows = windows_of(d_image, (size, size), stride)
    for u, v in np.ndindex(size, size):
        claimed = unclaimed * (windows[..., u, v, :, :] == largest)
        d_windows[..., u, v, :, :] += claimed
        unclaimed = unclaimed - claimed
    return d_image


def mean_pool_backward(
    image: ArrayLike, upstream: ArrayLike, size: int, stride: int | None = None
) -> Floats:
    """Share each window's gradient equally among its pixels.

    >>> mean_pool_backward([[1, 4], [4, 3]], upstream=[[8]], size=2).tolist()
    [[2.0, 2.0], [2.0, 2.0]]
    """
    windows, stride = _pooling_windows(image, size, stride)
    share = _as_upstream(upstream, windows[..., 0, 0, :, :].shape) / size**2
    d_image = np.zeros(np.shape(image))
    d_windows = windows_of(d_image, (size, size), stride)
    for u, v in np.ndindex(size, size):
        d_windows[..., u, v, :, :] += share
    return d_image


def prewitt_edges(image: ArrayLike) -> Floats:
    """The strength of the edge, in whatever direction, at each pixel that has eight neighbours.

    >>> prewitt_edges([[0, 0, 0, 1]] * 3).tolist()
    [[0.0, 3.0]]
    """
    return np.hypot(conv2d(image, PREWITT_X), conv2d(image, PREWITT_Y))


def receptive_field(layers: Iterable[tuple[int, int]]) -> int:
    """How many pixels across one output sees, through layers of (window size, stride).

    >>> receptive_field([(3, 1), (2, 2), (3, 1)])
    8
    """
    field = spacing = 1  # spacing: the pixels between neighbouring outputs
    for size, stride in layers:
        field += (as_count(size, "a window's size") - 1) * spacing
        spacing *= as_count(stride, "a stride")
    return field


def convolution_matrix(
    shape: tuple[int, int], kernel: ArrayLike, stride: int = 1, padding: int = 0
) -> Floats:
    """The weights of the dense layer that convolves flattened images of this shape.

    It has a row per output and a column per pixel, so it is for small images only.

    >>> convolution_matrix((1, 3), [[5, 7]]).tolist()
    [[5.0, 7.0, 0.0], [0.0, 5.0, 7.0]]
    """
    kernel = as_matrix(kernel, "kernel")
    places = [output_size(n, k, stride, padding) for n, k in zip(shape, kernel.shape, strict=True)]
    (rows, columns), (height, width) = shape, kernel.shape
    outputs_by_pixels = (*places, rows + 2 * padding, columns + 2 * padding)
    if math.prod(outputs_by_pixels) > 10**8:
        raise ValueError(f"the matrix for shape {shape} passes 10⁸ entries: it suits small images")
    weights = np.zeros(outputs_by_pixels)
    for i, j in np.ndindex(*places):
        weights[i, j, i * stride : i * stride + height, j * stride : j * stride + width] = kernel
    inside = weights[..., padding : padding + rows, padding : padding + columns]
    return inside.reshape(-1, rows * columns)
