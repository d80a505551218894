"""Rewrites a right program to compute in single precision."""

_PRELUDE = """
import numpy as _numpy

def _single(value):
    if isinstance(value, _numpy.ndarray) and value.dtype == float:
        return value.astype(_numpy.float32)
    return _numpy.float32(value) if isinstance(value, float) else value

class _SingleNumPy:
    def __getattr__(self, name):
        found = getattr(_numpy, name)
        if name in ("zeros", "ones", "empty", "full", "eye", "identity"):
            return lambda *given, **options: _single(found(*given, **options))
        return found
"""


def in_single_precision(source: str, function: str) -> str:
    """The program with its real arguments, and the arrays that `np` makes for it, as float32."""
    return (
        f"{source}\n{_PRELUDE}\nnp = _SingleNumPy()\n_double = {function}\n"
        f"def {function}(*given):\n    return _double(*map(_single, given))\n"
    )
