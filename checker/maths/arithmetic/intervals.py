"""Evaluates trees in exact fractions where it can, and in enclosing intervals elsewhere.

Two values whose enclosures are apart are certainly different, whatever cancelled on the way.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, cast

from mpmath import libmp
from mpmath.libmp import libmpi

from lemmata.checker.maths.arithmetic.evaluation import SIGNS_THAT_HOLD, Arithmetic
from lemmata.checker.maths.core.limits import MAX_EXACT_BITS, MAX_MAGNITUDE, WORK

Bounds = tuple[Any, Any]
Real = Fraction | Bounds

PRECISION = 256
# mpmath's special functions take seconds to prepare at thousands of bits.
_SPECIAL_PRECISION = 320
_EXACT_AT = {("exp", 0): 1, ("log", 1): 0, ("sin", 0): 0, ("cos", 0): 1, ("atan", 0): 0}


class NoValue(ArithmeticError):
    """The expression has no value that we can state at this point."""


class Undefined(NoValue):
    """The point is certainly outside a function's domain, as in the root of a negative number."""


class Singular(NoValue):
    """The point is exactly at a pole or a gap, which may be a single point."""


class Indistinct(NoValue):
    """The point is too near a pole or a jump to tell at this precision."""


class TooLarge(NoValue):
    """A value is too large or too small to work with."""


class Exhausted(Exception):
    """The work allowed for one verdict is spent."""


@dataclass
class Budget:
    """Counts down the arithmetic that one verdict may use."""

    left: int = WORK

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise Exhausted


def bits(x: Fraction) -> int:
    top, bottom = x.as_integer_ratio()
    return max(top.bit_length(), bottom.bit_length())


def sign(x: Real) -> int | None:
    """The sign of `x`, or None if it is an interval that holds zero and other values."""
    if isinstance(x, tuple):
        low, high = libmp.mpf_sign(x[0]), libmp.mpf_sign(x[1])
        return int(low) if low == high else None
    top = x.numerator
    return (top > 0) - (top < 0)


def magnitude(x: Real) -> int:
    """About log₂ of the largest absolute value; hugely negative for zero."""
    if isinstance(x, tuple):
        # An mpmath number is its sign, mantissa, exponent and the mantissa's length in bits.
        (_, low, low_exponent, low_bits), (_, high, high_exponent, high_bits) = x
        low_size = low_exponent + low_bits if low else -MAX_MAGNITUDE
        return int(max(low_size, high_exponent + high_bits if high else -MAX_MAGNITUDE))
    top, bottom = x.as_integer_ratio()
    return top.bit_length() - bottom.bit_length() if top else -MAX_MAGNITUDE


def middle(x: Real) -> Fraction:
    """A fraction within the enclosure, or next to it."""
    if isinstance(x, Fraction):
        return x
    if magnitude(x) > MAX_EXACT_BITS:
        raise TooLarge
    ends = [Fraction(*libmp.to_rational(e)) if e[2] > -3 * MAX_EXACT_BITS else 0 for e in x]
    return Fraction(sum(ends), 2)


class Intervals(Arithmetic[Real]):
    """Interval arithmetic. It records the sizes it meets, which say what precision is enough."""

    def __init__(self, budget: Budget, precision: int = PRECISION) -> None:
        self.budget = budget
        self.precision = precision
        self.cost = 1 + precision**2 // 2**20
        self.smallest = self.largest = self.digits = 0

    def noted(self, value: Real) -> Real:
        if (side := sign(value)) == 0:
            return Fraction(0)
        size = magnitude(value)
        if abs(size) >= MAX_MAGNITUDE:
            raise TooLarge
        if size > self.largest:
            self.largest = size
        elif size < self.smallest and side:
            self.smallest = size
        return value

    def bounds(self, x: Real) -> Bounds:
        if isinstance(x, tuple):
            return x
        if x.denominator == 1:
            exact = libmp.from_int(x.numerator)
            return exact, exact
        rounded = partial(libmp.from_rational, x.numerator, x.denominator, self.precision)
        return rounded(libmp.round_floor), rounded(libmp.round_ceiling)

    def between(self, low: Fraction, high: Fraction) -> Bounds:
        return self.bounds(low)[0], self.bounds(high)[1]

    def _apply(self, operation: Callable[..., Bounds], *operands: Real, work: int = 2) -> Bounds:
        self.budget.spend(work * self.cost)
        return operation(*map(self.bounds, operands), self.precision)

    def _kept(self, x: Fraction) -> Real:
        size = bits(x)
        self.budget.spend(1 + size**2 // 2**20)
        return x if size <= MAX_EXACT_BITS else self.bounds(x)

    def number(self, value: Fraction) -> Real:
        self.digits = max(self.digits, bits(value))
        return value

    def constant(self, name: str) -> Real:
        if name == "π":
            return self._apply(libmpi.mpi_pi)
        if name == "e":
            return self.exp(Fraction(1))
        raise Singular

    def add(self, x: Real, y: Real) -> Real:
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return self._kept(x + y)
        return self._apply(libmp.mpi_add, x, y)

    def negate(self, x: Real) -> Real:
        return (libmp.mpf_neg(x[1]), libmp.mpf_neg(x[0])) if isinstance(x, tuple) else -x

    def multiply(self, x: Real, y: Real) -> Real:
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return self._kept(x * y)
        return self._apply(libmp.mpi_mul, x, y) if x and y else Fraction(0)

    def divide(self, x: Real, y: Real) -> Real:
        if not self._certain_sign(y):
            raise Singular
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return self._kept(x / y)
        return self._apply(libmp.mpi_div, x, y)

    def power(self, x: Real, y: Real) -> Real:
        if isinstance(y, Fraction) and y.denominator == 1:
            return self._whole_power(x, y.numerator)
        if sign(x) == -1:
            if not isinstance(y, Fraction) or y.denominator % 2 == 0 or y.denominator > 99:
                raise Undefined
            size = self.power(self.negate(x), y)
            return self.negate(size) if y.numerator % 2 else size
        if sign(x) == 0 and sign(y) == 1:
            return Fraction(0)
        if isinstance(y, Fraction) and y.denominator == 2:
            return self._whole_power(self._square_root(x), y.numerator)
        return self.exp(self.noted(self.multiply(y, self.log(x))))

    def _whole_power(self, x: Real, n: int) -> Real:
        if n == 1:
            return x
        if n < 0:
            return self.divide(Fraction(1), self._whole_power(x, -n))
        if isinstance(x, Fraction) and (bits(x) * n <= 2 * MAX_EXACT_BITS or x in (0, 1, -1)):
            return self._kept(x**n)
        if n * (abs(magnitude(x)) + 1) > MAX_MAGNITUDE:
            raise TooLarge
        return self._apply(lambda b, p: libmpi.mpi_pow_int(b, n, p), x, work=2 * n.bit_length())

    def _square_root(self, x: Real) -> Real:
        if isinstance(x, Fraction):
            root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
            if root * root == x:
                return self._kept(root)
        elif sign(x) is None:
            x = libmp.fzero, x[1]
        return self._apply(libmp.mpi_sqrt, x, work=6)

    def function(self, name: str) -> Callable[..., Real] | None:
        if name in ("exp", "log", "abs", "floor", "gamma", "binomial", "erf"):
            return cast(Callable[..., Real], getattr(self, name))
        if name in ("sin", "cos", "atan"):
            return lambda x: self._elementary(name, x, largest=200)
        return (lambda x: Fraction(self._certain_sign(x))) if name == "sign" else None

    def _elementary(self, name: str, x: Real, largest: int = MAX_MAGNITUDE) -> Real:
        if isinstance(x, Fraction) and x.denominator == 1 and (name, x.numerator) in _EXACT_AT:
            return Fraction(_EXACT_AT[name, x.numerator])
        size = magnitude(x)
        if size > largest or (size < -100 * MAX_EXACT_BITS and sign(x)):
            raise TooLarge
        return self._apply(getattr(libmp, f"mpi_{name}"), x, work=16 + self.precision // 128)

    def exp(self, x: Real) -> Real:
        return self._elementary("exp", x, largest=38)

    def log(self, x: Real) -> Real:
        if self._certain_sign(x) != 1:
            raise Undefined if sign(x) else Singular
        return self._elementary("log", x)

    def abs(self, x: Real) -> Real:
        return abs(x) if isinstance(x, Fraction) else self._apply(libmp.mpi_abs, x)

    def floor(self, x: Real) -> Real:
        if isinstance(x, Fraction):
            return Fraction(math.floor(x))
        low, high = map(libmp.mpf_floor, x)
        if low != high:
            raise Indistinct
        return middle((low, high))

    def gamma(self, x: Real) -> Real:
        if isinstance(x, Fraction) and x.denominator == 1 and x <= 1200:
            if x <= 0:
                raise Singular
            return self._kept(Fraction(math.factorial(x.numerator - 1)))
        if magnitude(x) > 32:
            raise TooLarge
        if sign(x) != 1:
            pi = self.constant("π")
            sine = self._elementary("sin", self.multiply(pi, x))
            if not sign(sine):
                raise Indistinct
            reflected = self.gamma(self.add(Fraction(1), self.negate(x)))
            return self.divide(pi, self.multiply(sine, reflected))
        return self._apply(lambda b, _: libmp.mpi_gamma(b, _SPECIAL_PRECISION), x, work=300)

    def binomial(self, n: Real, k: Real) -> Real:
        # Choosing more than there are is at a pole of the definition's factorials.
        if isinstance(n, tuple) or isinstance(k, tuple) or n % 1 or k % 1 or not 0 <= n < k:
            return self.as_defined("binomial", n, k)
        return Fraction(0)

    def erf(self, x: Real) -> Real:
        # erf differs from ±1 by about exp(−x²): a size that the precision must allow for.
        self.noted(self.exp(self.negate(self._whole_power(x, 2))))
        self.budget.spend(300)
        low, high = (libmp.mpf_erf(end, _SPECIAL_PRECISION) for end in self.bounds(x))
        slack = Fraction(1, 2 ** (_SPECIAL_PRECISION - 8))
        return self.multiply((low, high), self.between(1 - slack, 1 + slack))

    def _certain_sign(self, x: Real) -> int:
        if (result := sign(x)) is None:
            raise Indistinct
        return result

    def test(self, difference: Real, relation: str) -> Real:
        return Fraction(self._certain_sign(difference) in SIGNS_THAT_HOLD[relation])

    def choose(
        self, condition: Real, value: Callable[[], Real], otherwise: Callable[[], Real]
    ) -> Real:
        return value() if self._certain_sign(condition) else otherwise()
