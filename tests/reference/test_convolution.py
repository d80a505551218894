"""Convolution as a library: SciPy as an oracle, arrays of every layout, and bad input."""

import numpy as np
import pandas as pd
import pytest
from scipy import ndimage, signal

from lemmata.reference import convolution

IMAGE = np.random.default_rng(0).normal(size=(13, 17))
KERNEL = np.random.default_rng(1).normal(size=(3, 4))
NET = convolution.random_convnet((4, 4), 2, np.random.default_rng(0), kernels=1, size=3)


@pytest.mark.parametrize("stride", [1, 2, 5, 100])
@pytest.mark.parametrize("padding", [0, 2])
def test_convolution_agrees_with_scipy(stride, padding):
    expected = signal.correlate2d(np.pad(IMAGE, padding), KERNEL, "valid")[::stride, ::stride]
    np.testing.assert_allclose(convolution.conv2d(IMAGE, KERNEL, stride, padding), expected)


def test_pooling_and_edges_agree_with_scipy():
    inside = np.s_[1:-1:2, 1:-1:2]
    maxima, means = ndimage.maximum_filter(IMAGE, 3), ndimage.uniform_filter(IMAGE, 3)
    np.testing.assert_allclose(convolution.max_pool(IMAGE, 3, 2), maxima[inside])
    np.testing.assert_allclose(convolution.mean_pool(IMAGE, 3, 2), means[inside])
    edges = np.hypot(ndimage.prewitt(IMAGE, 0), ndimage.prewitt(IMAGE, 1))
    np.testing.assert_allclose(convolution.prewitt_edges(IMAGE), edges[1:-1, 1:-1])


@pytest.mark.parametrize(
    "image",
    [
        IMAGE.T,
        IMAGE[::-2, ::3],
        np.broadcast_to(IMAGE[0], (5, 17)),
        (50 * np.abs(IMAGE)).astype(np.uint8),
        pd.DataFrame(IMAGE),
    ],
    ids=["transposed", "sliced", "read-only", "bytes", "data frame"],
)
def test_any_layout_gives_the_result_of_a_plain_list(image):
    plain = np.asarray(image).tolist()
    assert np.array_equal(convolution.conv2d(image, KERNEL), convolution.conv2d(plain, KERNEL))
    pooled = convolution.max_pool(image, 2)
    assert np.array_equal(pooled, convolution.max_pool(plain, 2))
    kept = pooled.copy()
    routed = convolution.max_pool_backward(image, pooled, 2)
    assert np.array_equal(routed, convolution.max_pool_backward(plain, kept, 2))
    assert np.array_equal(pooled, kept) and np.asarray(image).tolist() == plain


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: convolution.conv2d([[1, 2]], KERNEL), "size 3 does not fit in 1 pixels"),
        (lambda: convolution.conv2d([1, 2], [[1]]), "image must be a matrix"),
        (lambda: convolution.conv2d([[np.nan]], [[1]]), "image holds nan"),
        (lambda: convolution.conv2d(IMAGE, KERNEL, stride=0), "stride must be a whole number"),
        (lambda: convolution.conv2d(IMAGE, KERNEL, padding=-1), "padding must be a whole number"),
        (lambda: convolution.conv2d_backward(IMAGE, KERNEL, IMAGE), r"shape, \(11, 14\)"),
        (lambda: convolution.conv_layer(np.ones((1, 2, 3, 3)), [[[[1]]]]), "2 channels"),
        (lambda: convolution.max_pool([1, 2], 1), "rows and columns"),
        (lambda: convolution.max_pool(IMAGE, 1.5), "must be a whole number"),
        (lambda: convolution.mean_pool_backward(IMAGE, IMAGE, 2), "the output's shape"),
        (lambda: convolution.receptive_field([(3, 0)]), "a stride must be"),
        (lambda: convolution.convolution_matrix((999, 999), KERNEL), "small images"),
        (lambda: convolution.classify(NET, np.ones((1, 16))), "3 axes"),
        (lambda: convolution.classify(NET, np.ones((1, 9, 9))), "takes 1 inputs"),
        (lambda: convolution.convnet_gradients(NET, np.ones((1, 4, 4)), [2]), "only 0 and 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("shape, stride", [((5, 4), 1), ((7, 9), 2), ((1, 30), 3)])
def test_an_image_too_large_to_copy_gives_scipys_result(shape, stride):
    rng = np.random.default_rng(0)
    image, kernel = rng.integers(-9, 9, (190, 211)), rng.integers(-9, 9, shape)
    expected = signal.correlate2d(np.pad(image, 2), kernel, "valid")[::stride, ::stride]
    assert expected.size * kernel.size > convolution.numeric.FEW_PIXELS
    np.testing.assert_array_equal(convolution.conv2d(image, kernel, stride, 2), expected)
