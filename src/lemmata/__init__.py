"""A verified reference and exercise checker for the mathematics of machine learning."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that importing one topic does not load the checker.
_EXPORTS = {
    "compare": "lemmata.checker.maths",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'lemmata' has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)
