"""Reads an assignment's `seconds` and `memory`. Each function raises ValueError on a slip."""

import re
from collections.abc import Mapping

from lemmata.checker.sandbox import limits

MOST_SECONDS = 3600
MOST_MEGABYTES = 2**20


def seconds(written: float | str | None) -> float:
    """
    >>> seconds(10), seconds("30 s"), seconds("2 minutes"), seconds(None)
    (10.0, 30.0, 120.0, 0)
    """
    if written is None:
        return 0
    amount = _amount(written, {"(s|secs?|seconds?)?": 1, "mins?|minutes?": 60})
    if not limits.STATEMENT_SECONDS <= amount <= MOST_SECONDS:
        raise ValueError(
            f"seconds raises the time for one call, so it must be from {limits.STATEMENT_SECONDS} "
            f"to {MOST_SECONDS}. For example: seconds = 10"
        )
    return amount


def megabytes(written: float | str | None) -> int:
    """
    >>> megabytes(2048), megabytes("1.5 GB"), megabytes("4g"), megabytes(None)
    (2048, 1536, 4096, 0)
    """
    if written is None:
        return 0
    amount, usual = _amount(written, {"(m|mi?b)?": 1, "g|gi?b": 1024}), limits.USUAL.memory_bytes
    if not usual / limits.MB <= amount <= MOST_MEGABYTES:
        raise ValueError(
            f"memory raises the limit, so it must be from {usual // limits.MB} MB to "
            f'{MOST_MEGABYTES // 1024} GB. A bare number is in MB. For example: memory = "4 GB"'
        )
    return round(amount)


def _amount(written: float | str, units: Mapping[str, int]) -> float:
    """A number times its unit's factor, or 0 if it is not that."""
    for unit, factor in units.items():
        if found := re.fullmatch(rf"(\d+\.?\d*)\s*(?:{unit})", str(written).strip(), re.I):
            return float(found[1]) * factor
    return 0
