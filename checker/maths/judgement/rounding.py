"""Decides whether a typed decimal is a correct rounding."""

from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from lemmata.checker.maths.core import Kind, Node

# A pasted float is right to about this many figures, and noise after them.
_FLOAT_FIGURES = 12


def _decade(x: Fraction) -> int:
    """The power of ten of the leading digit."""
    x = abs(x)
    guess = int((x.numerator.bit_length() - x.denominator.bit_length()) * 0.30103)
    return next(n for n in range(guess + 2, guess - 4, -1) if Fraction(10) ** n <= x)


@dataclass(frozen=True)
class Figure:
    """A number as typed in decimals."""

    value: Fraction
    places: int
    """The place of its last digit: 2 for 0.25, and −2 for 1200, whose zeros may be padding."""
    is_cut: bool = False
    """Whether dots follow it, as in 0.4285…, so that its last digit need not be rounded."""

    @staticmethod
    def of(node: Node) -> "Figure | None":
        """The decimal that `node` is, such as `-0.25`, `25%` or `2.5 × 10^3`, or else None."""
        node = node.ungrouped()
        parts = [part.ungrouped() for part in node.children]
        if node.kind == Kind.NUMBER and node.text.endswith("…"):
            digits = node.text.removesuffix("…")
            return Figure(Fraction(digits), len(digits.partition(".")[2]), is_cut=True)
        if node.kind == Kind.NUMBER and node.text:
            typed = (node.text.rstrip("0") or "0") if node.text.isdigit() else node.text
            places = -int(Decimal(typed).as_tuple().exponent) - (len(node.text) - len(typed))
            return Figure(node.value, places)
        if not parts or not (figure := Figure.of(parts[0])):
            return None
        if node.kind in (Kind.NEGATIVE, Kind.SUM) and len(parts) == 1:
            return replace(figure, value=-figure.value) if node.kind == Kind.NEGATIVE else figure
        shift = -2 if (node.kind, node.text) == (Kind.CALL, "percent") else None
        if node.kind == Kind.PRODUCT and len(parts) == 2 and parts[1].kind == Kind.POWER:
            ten, power = map(Figure.of, parts[1].children)
            if ten and power and ten.value == 10 and power.places <= 0 and abs(power.value) < 2000:
                shift = int(power.value)
        if shift is None:
            return None
        return Figure(figure.value * Fraction(10) ** shift, figure.places - shift, figure.is_cut)

    def rounds(self, exact: Fraction, places: int) -> bool:
        """Whether this is `exact` rounded to its last digit, or to `places` if that is finer.

        So 0.5 may stand for 0.500, and a tie may go either way.
        """
        before_noise = _FLOAT_FIGURES - 1 - _decade(exact) if exact else _FLOAT_FIGURES
        last = max(places, min(self.places, before_noise))
        unit = Fraction(10) ** -last
        if self.is_cut and exact * self.value >= 0 and 0 <= abs(exact) - abs(self.value) < unit:
            return True
        return 2 * abs(self.value - exact) <= unit

    def is_near(self, exact: Fraction) -> bool:
        """Whether this looks like an attempt to round `exact`."""
        slack = max(Fraction(10) ** -self.places, abs(exact) / 10**_FLOAT_FIGURES)
        return self.places > 0 and abs(self.value - exact) < min(slack, abs(exact) / 4)

    def approximates(self, exact: Fraction) -> bool:
        """Whether this is a rounding that has decimals, and keeps at least one figure."""
        if not (exact and self.value and self.places > 0):
            return False
        return self.rounds(exact, -_decade(exact))

    def overlaps(self, other: "Figure") -> bool:
        """Whether one number could be written in both ways."""
        lows, highs = zip(self._span(), other._span())
        return bool(max(lows) < min(highs))

    def _span(self) -> list[Fraction]:
        unit = Fraction(10) ** -self.places
        if self.is_cut:
            return sorted([self.value, self.value + (unit if self.value >= 0 else -unit)])
        return [self.value - unit / 2, self.value + unit / 2]


@dataclass(frozen=True)
class Rounding:
    """How much rounding an exercise allows. Where both are given, either will do."""

    significant_figures: int | None = None
    decimal_places: int | None = None

    def __post_init__(self) -> None:
        if self.significant_figures is not None and self.significant_figures < 1:
            raise ValueError("significant_figures must be at least 1.")

    def __bool__(self) -> bool:
        return (self.significant_figures, self.decimal_places) != (None, None)

    def allows(self, figure: Figure, exact: Fraction) -> bool:
        if self.decimal_places is not None and figure.rounds(exact, self.decimal_places):
            return True
        figures = self.significant_figures
        return bool(figures and exact and figure.rounds(exact, figures - 1 - _decade(exact)))
