"""Least mean squares: the Widrow-Hoff rule, ADALINE, adaptive filters and Wiener's solution."""

from lemmata.reference.lms.numeric import (
    Adaptation,
    adaline,
    adaline_predict,
    adapt,
    adaptive_filter,
    averaged_lms,
    correlations,
    delay_line,
    lms,
    safe_step,
    stability_limit,
    wiener,
)

__all__ = [
    "Adaptation",
    "adaline",
    "adaline_predict",
    "adapt",
    "adaptive_filter",
    "averaged_lms",
    "correlations",
    "delay_line",
    "lms",
    "safe_step",
    "stability_limit",
    "wiener",
]
