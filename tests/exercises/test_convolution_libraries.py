"""SciPy's routines, thinly wrapped, are refused until allowed, and then earn full marks."""

import pytest
from helpers import code_grader

from lemmata.checker.audit.code import graded

WRAPPED = {
    "conv2d": """
from scipy.signal import correlate2d
def conv2d(image, kernel, stride):
    return correlate2d(image, kernel, mode="valid")[::stride, ::stride]
""",
    "max-pool": """
from scipy.ndimage import maximum_filter
def max_pool(image, size, stride):
    largest = maximum_filter(image, size, origin=-(size // 2))
    return largest[: len(image) - size + 1 : stride, : image.shape[1] - size + 1 : stride]
""",
}


@pytest.mark.parametrize("name", WRAPPED)
def test_an_allowed_library_earns_full_marks(name, sandbox):
    assert graded(code_grader(name, allow=("scipy",)), sandbox, WRAPPED[name]).score == 1


def test_the_library_is_refused_by_default(sandbox):
    result = graded(code_grader("max-pool"), sandbox, WRAPPED["max-pool"])
    assert result.score == 0 and "scipy.ndimage" in result.message
