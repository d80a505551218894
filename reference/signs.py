"""The sign of an exact value, however SymPy has written it."""

from functools import lru_cache

import sympy as sp


@lru_cache(maxsize=4096)
def sign(value: sp.Expr) -> int | None:
    """−1, 0 or 1, or None if it depends on a symbol.

    A number counts as zero when its terms cancel to 100 digits.

    >>> sign((1 + sp.sqrt(2)) ** 2 - 3 - 2 * sp.sqrt(2)), sign(sp.pi - 4), sign(sp.Symbol("a"))
    (0, -1, None)
    """
    if value.is_number:
        # What is left of a true zero is rounding, which shrinks as the precision grows.
        rough, fine = (sp.re(value.evalf(digits, maxn=4 * digits)) for digits in (25, 50))
        return int(sp.sign(fine)) if abs(rough - fine) < 1e-10 * abs(fine) else 0
    value = sp.simplify(value)
    return 0 if value.is_zero else 1 if value.is_positive else -1 if value.is_negative else None


def may_be_real(value: sp.Expr) -> bool:
    """False for what is certainly complex, infinite or undefined.

    >>> may_be_real(sp.log(-1)), may_be_real(sp.Symbol("a"))
    (False, True)
    """
    if value.has(sp.nan, sp.zoo, sp.oo, -sp.oo):
        return False
    if not value.is_number:
        return value.is_real is not False
    real, imaginary = value.evalf(40).as_real_imag()
    return bool(abs(imaginary) <= 1e-30 * abs(real) + 1e-90)


def rank(value: sp.Expr) -> float:
    """A key that sorts numbers by size, and after them whatever depends on a symbol.

    >>> sorted([sp.Symbol("a"), sp.pi, sp.sqrt(2)], key=rank)
    [sqrt(2), pi, a]
    """
    return complex(value.evalf(20)).real if value.is_number else float("inf")


def eigenvalue_signs(H: sp.Matrix) -> set[int | None]:
    """The signs among a symmetric matrix's eigenvalues, by Sylvester's law of inertia.

    >>> sorted(eigenvalue_signs(sp.Matrix([[1, 2], [2, 1]])))
    [-1, 1]
    """
    for k in range(H.rows):
        if pivot := sign(H[k, k]):
            rest = [i for i in range(H.rows) if i != k]
            eliminated = H - H[:, k] * H[k, :] / H[k, k]
            return {pivot} | eigenvalue_signs(eliminated.extract(rest, rest))
    entries = {sign(entry) for entry in H}
    if None in entries:
        return {None}
    return entries if entries <= {0} else {-1, 1}
