"""Calculus on any SymPy expression.

Variables are real. Unless they are listed, they are the expression's symbols in the order of
their names, x2 before x10. They may be symbols, indexed entries, or a whole matrix of either.
"""

import re
from typing import Any, NamedTuple

import sympy as sp

Variables = Any  # None, one variable, or a sequence or matrix of them

x, y = sp.symbols("x y", real=True)
eta = sp.Symbol("eta", positive=True)

BOWL = x**2 + 4 * y**2
SADDLE = y**2 - x**2


class RealFunction(NamedTuple):
    """`f` in terms of `reals`, which stand for the caller's `variables`.

    SymPy takes an undeclared symbol to be complex, which would spoil the derivative of |x|.
    """

    f: sp.Expr
    reals: list[sp.Symbol]
    variables: list[sp.Expr]

    def gradient(self) -> sp.Matrix:
        return sp.Matrix([self.f.diff(real) for real in self.reals])

    def hessian(self) -> sp.Matrix:
        return self.gradient().jacobian(self.reals)

    def restored(self, expression: Any) -> Any:
        """The same expression in the caller's variables."""
        return expression.xreplace(dict(zip(self.reals, self.variables)))

    def parameters(self) -> set[sp.Symbol]:
        """The symbols in f that are not among its variables."""
        return set(self.f.free_symbols) - set(self.reals)


def as_real_function(f: sp.Expr, variables: Variables = None) -> RealFunction:
    """Check f and its variables, and write out its sums and matrix products.

    >>> as_real_function(sp.Add(*sp.symbols("w10 w2"))).variables
    [w2, w10]
    """
    f = _as_scalar(f)
    if variables is None:
        variables = sorted(_unknowns(f), key=_natural_order)
    elif isinstance(variables, sp.MatrixSymbol):
        variables = variables.as_explicit()
    elif isinstance(variables, sp.Symbol | sp.Indexed):
        variables = [variables]
    variables = list(variables)
    if not variables:
        raise ValueError("there are no variables to differentiate by")
    for variable in variables:
        if not getattr(variable, "is_symbol", False):
            raise ValueError(f"each variable must be a SymPy symbol, but one is {variable!r}")
        if variables.count(variable) > 1:
            raise ValueError(f"the variable {variable} is listed twice")
        if any(str(other) == str(variable) for other in f.free_symbols - {variable}):
            raise ValueError(f"f holds another symbol named {variable}, with other assumptions")
    signs = ("positive", "negative", "nonnegative", "nonpositive")
    reals = [
        sp.Dummy(str(v), real=True, **{sign: True for sign in signs if getattr(v, f"is_{sign}")})
        for v in variables
    ]
    return RealFunction(f.xreplace(dict(zip(variables, reals))), reals, variables)


def _as_scalar(f: Any) -> sp.Expr:
    if isinstance(f, sp.MatrixBase | sp.MatrixExpr):
        if f.shape != (1, 1):
            raise ValueError(f"f must have a single value, but has shape {f.shape}")
        f = f[0, 0]
    if isinstance(f, int | float):
        return sp.Number(f)
    if not isinstance(f, sp.Expr):  # text included: SymPy would run it as code
        raise ValueError(f"f must be a SymPy expression, but is a {type(f).__name__}")
    return f.xreplace({m: m.as_explicit() for m in f.atoms(sp.MatrixSymbol)}).doit()


def _unknowns(f: sp.Expr) -> set[sp.Expr]:
    """The free symbols, with each array or matrix among them replaced by its entries."""
    matrices = f.atoms(sp.MatrixSymbol)
    wholes = matrices | {entry.base.label for entry in f.atoms(sp.Indexed)}
    return set(f.free_symbols - wholes).union(*(matrix.as_explicit() for matrix in matrices))


def _natural_order(variable: sp.Expr) -> list[str | int]:
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", str(variable))]


def gradient(f: sp.Expr, variables: Variables = None) -> sp.Matrix:
    """The column of partial derivatives.

    >>> gradient(x**2 * y)
    Matrix([
    [2*x*y],
    [ x**2]])
    """
    function = as_real_function(f, variables)
    return function.restored(function.gradient())


def hessian(f: sp.Expr, variables: Variables = None) -> sp.Matrix:
    """The matrix of second derivatives.

    >>> hessian(x**2 * y).tolist()
    [[2*y, 2*x], [2*x, 0]]
    """
    function = as_real_function(f, variables)
    return function.restored(function.hessian())


def descent_step(f: sp.Expr, variables: Variables = None) -> sp.Matrix:
    """Where one step of size η leads from a general point.

    >>> descent_step(x**2)
    Matrix([[-2*eta*x + x]])
    """
    return sp.Matrix(as_real_function(f, variables).variables) - eta * gradient(f, variables)


def real_matrix(name: str, *shape: int) -> sp.Matrix:
    """A column, or a matrix, of real symbols that are numbered from 1.

    >>> real_matrix("x", 1, 2), real_matrix("w", 2).T
    (Matrix([[x_11, x_12]]), Matrix([[w_1, w_2]]))
    """
    ranges = "".join(f"(1:{size + 1})" for size in shape)
    return sp.Matrix(sp.symbols(f"{name}_{ranges}", real=True, seq=True)).reshape(*(*shape, 1)[:2])
