"""A small convolutional network: convolution, ReLU, max pooling, then dense layers and softmax."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lemmata.reference import backprop
from lemmata.reference.arrays import Floats, Integers, as_array, as_count, as_vector, require_among
from lemmata.reference.backprop.numeric import reporting_divergence
from lemmata.reference.convolution.numeric import (
    conv_layer,
    conv_layer_backward,
    max_pool,
    max_pool_backward,
    output_size,
)
from lemmata.reference.descent import batches, step_downhill

POOL = 2  # the side of a pooling window, and its stride


class ConvNet(NamedTuple):
    kernels: Floats  # (kernel, 1, row, column): the images have one channel
    biases: Floats  # one for each kernel
    head: list[backprop.Layer]  # from the pooled maps to a score for each class


class ConvNetGradients(NamedTuple):
    kernels: Floats
    biases: Floats
    head: backprop.Gradients  # holds the loss too


def random_convnet(
    shape: tuple[int, int], classes: int, rng: np.random.Generator, *, kernels: int, size: int
) -> ConvNet:
    """An untrained network for images of this shape, with `kernels` kernels of size × size.

    >>> random_convnet((28, 28), 10, np.random.default_rng(0), kernels=8, size=5).head[0].W.shape
    (10, 1152)
    """
    rows, columns = (output_size(output_size(n, size), POOL, POOL) for n in shape)
    weights = rng.standard_normal((as_count(kernels, "kernels"), 1, size, size)) / size
    head = backprop.random_network([kernels * rows * columns, classes], rng, output="identity")
    return ConvNet(weights, np.zeros(kernels), head)


def _sums(net: ConvNet, images: Floats) -> Floats:
    return conv_layer(images[:, None], net.kernels) + np.reshape(net.biases, (-1, 1, 1))


def _labelled(net: ConvNet, images: ArrayLike, labels: ArrayLike) -> tuple[Floats, Floats]:
    images = as_array(images, "images", ndim=3)
    labels = as_vector(labels, "labels", length=len(images))
    require_among(labels, "labels", range(len(net.head[-1].b)))
    return images, labels


def class_scores(net: ConvNet, images: ArrayLike) -> Floats:
    """A row of raw scores for each image; softmax would turn them into probabilities.

    >>> brightest = ConvNet(np.ones((1, 1, 1, 1)), np.zeros(1),
    ...                     [backprop.Layer([[1], [-1]], [0, 5], "identity")])
    >>> class_scores(brightest, [[[0, 1], [2, 1]]]).tolist()
    [[2.0, 3.0]]
    """
    # An image at a time, since its feature maps are many times its own size.
    features = [
        max_pool(backprop.relu(_sums(net, image[None])), POOL).ravel()
        for image in as_array(images, "images", ndim=3)
    ]
    return backprop.predict(net.head, features)


def classify(net: ConvNet, images: ArrayLike) -> Integers:
    """The class that scores highest for each image.

    >>> net = random_convnet((2, 2), 2, np.random.default_rng(0), kernels=1, size=1)
    >>> classify(net, np.ones((3, 2, 2))).shape
    (3,)
    """
    labels: Integers = class_scores(net, images).argmax(axis=1)
    return labels


def convnet_gradients(net: ConvNet, images: ArrayLike, labels: ArrayLike) -> ConvNetGradients:
    """The gradients of the mean cross-entropy, for labels that count from 0.

    >>> net = random_convnet((2, 2), 2, np.random.default_rng(0), kernels=1, size=1)
    >>> convnet_gradients(net, np.zeros((1, 2, 2)), [1]).head.db
    [array([ 0.5, -0.5])]
    """
    images, labels = _labelled(net, images, labels)
    one_hot = labels[:, None] == np.arange(len(net.head[-1].b))
    sums = _sums(net, images)
    maps = backprop.relu(sums)
    pooled = max_pool(maps, POOL)
    head = backprop.gradients(net.head, pooled.reshape(len(images), -1), one_hot, "cross_entropy")
    d_maps = max_pool_backward(maps, head.dX.reshape(pooled.shape), POOL)
    d_sums = d_maps * backprop.relu_derivative(sums)
    _, d_kernels = conv_layer_backward(images[:, None], net.kernels, d_sums)
    return ConvNetGradients(d_kernels, d_sums.sum(axis=(0, 2, 3)), head)


def train_convnet(
    net: ConvNet,
    images: ArrayLike,
    labels: ArrayLike,
    eta: float,
    epochs: int,
    *,
    batch_size: int,
    rng: np.random.Generator | None = None,
) -> tuple[ConvNet, Floats]:
    """The network after mini-batch descent, and each batch's loss just before its step.

    Pass a generator to shuffle each epoch: rows that are sorted by class train badly.

    >>> images, labels = [np.zeros((2, 2)), np.ones((2, 2))], [0, 1]
    >>> net = random_convnet((2, 2), 2, np.random.default_rng(0), kernels=4, size=1)
    >>> net, losses = train_convnet(net, images, labels, eta=0.5, epochs=20, batch_size=2)
    >>> classify(net, images).tolist()
    [0, 1]
    """
    images, labels = _labelled(net, images, labels)
    losses = []
    with reporting_divergence():
        for rows in batches(len(images), epochs, batch_size, rng):
            slopes = convnet_gradients(net, images[rows], labels[rows])
            head = backprop.updated(net.head, slopes.head, eta)
            kernels = step_downhill(net.kernels, slopes.kernels, eta)
            net = ConvNet(kernels, step_downhill(net.biases, slopes.biases, eta), head)
            losses.append(slopes.head.loss)
    return net, np.array(losses)
