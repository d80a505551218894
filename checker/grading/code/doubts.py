"""Tells when code failed because of where it was run, so that its mark must stay open."""

import re
from collections.abc import Sequence

from lemmata.checker.grading.code import messages
from lemmata.checker.sandbox import launch
from lemmata.checker.sandbox.messages import Raised
from lemmata.checker.storage import PACKAGE

OUR_PACKAGES = ("lemmata", "reference", "exercises", "checker", "reports")
# Names that some versions in use have and others lack.
VERSION_DEPENDENT = {
    "numpy": """Inf Infinity NAN NINF NaN PINF acos alltrue asfarray asin asscalar astype atan atan2
        bool bool8 complex complex_ concat cumproduct cumulative_prod cumulative_sum float float_
        in1d infty int int0 long mat math matrix_transpose matvec msort object permute_dims pow
        product round_ row_stack sometrue str trapezoid trapz unique_all unique_counts
        unique_inverse unique_values unstack vecdot vecmat""",
    "numpy.linalg": "diagonal matmul matrix_norm outer svdvals tensordot trace vecdot vector_norm",
    "copy": "replace",
    "functools": "Placeholder",
    "heapq": "heapify_max heappop_max heappush_max heappushpop_max heapreplace_max",
    "itertools": "batched",
    "math": "fma sumprod",
    "random": "binomialvariate",
    "scipy.integrate": "cumtrapz simps trapz",
    "scipy.misc": "derivative logsumexp",
    "statistics": "kde kde_random",
    "typing": "ReadOnly TypeIs override",
}
# How Python and NumPy word a missing name, which the exceptions do not always carry otherwise.
_MISSING_NAME = (
    r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'",
    r"cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'",
    r"`(?P<module>np)\.(?P<name>\w+)` was removed",
)


def missing_library(error: Raised) -> str:
    """The library that this machine lacks, which is for the instructor to install."""
    package = error.name.partition(".")[0]
    if error.kind == "ModuleNotFoundError" and package.isidentifier():
        return "" if package in OUR_PACKAGES or launch.can_import(package) else package
    if error.kind == "ImportError" and "shared object" in error.message:
        return error.name or "a compiled library"
    return ""


def other_version(error: Raised) -> str:
    """The dotted name that the code asked for, if another version of its library has it."""
    for pattern in _MISSING_NAME:
        if found := re.match(pattern, error.message):
            module = "numpy" if found["module"] == "np" else found["module"]
            if found["name"] in VERSION_DEPENDENT.get(module, "").split():
                return f"{module}.{found['name']}"
    return ""


def was_refused(error: Raised) -> bool:
    """Whether the code wanted something that it had at home, such as a process or a file."""
    return error.from_system and not error.name.startswith((str(PACKAGE), *launch.our_files()))


def doubt(
    function: str, errors: Sequence[Raised], skipped: Sequence[Raised], is_undefined: bool
) -> str:
    """Why a failure is no evidence against the code, or "" if it is evidence.

    `errors` come from calls, and `skipped` from top-level statements that the function may need.
    """
    failed_calls = [(error, function) for error in errors]
    failed_statements = [(error, messages.statement(error)) for error in skipped]
    lacks_a_name = is_undefined or any(error.kind == "NameError" for error in errors)
    for error, subject in failed_calls + (failed_statements if lacks_a_name else []):
        if library := missing_library(error):
            return (
                f"This code needs {library}, which cannot be imported on the machine that ran it. "
                "If it is a library, install it and run again; if it is a file, it was not found."
            )
        if name := other_version(error):
            return f"{subject} uses {name}, which only other versions of that library have."
    refused = [pair for pair in failed_calls + failed_statements if was_refused(pair[0])]
    refused += (pair for pair in failed_statements if pair[0].kind in ("TookTooLong", "EOFError"))
    return messages.raised(*refused[0]) if refused else ""
