"""How much of a Gradescope container's memory is ours, and how large the container should be."""

from collections.abc import Collection

from lemmata.checker.sandbox.limits import Limits

OUR_MEGABYTES = 300  # for the grader, the warm interpreter and Gradescope's own harness
TORCH_MEGABYTES = 500  # for a copy in the grader and another in the sandbox
FOR_SMALL_DATA = 400


def megabytes_wanted(limits: Limits, libraries: Collection[str]) -> int:
    """
    >>> megabytes_wanted(Limits(), []), megabytes_wanted(Limits(megabytes=2048), ["torch"])
    (700, 2848)
    """
    ours = OUR_MEGABYTES + TORCH_MEGABYTES * ("torch" in libraries)
    return ours + (limits.megabytes or FOR_SMALL_DATA)
