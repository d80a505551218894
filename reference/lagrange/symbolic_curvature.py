"""The second-order test: is a stationary point a minimum, a maximum or neither?"""

from collections.abc import Sequence
from typing import Literal

import sympy as sp

from lemmata.reference.lagrange.symbolic_problems import Problem
from lemmata.reference.signs import eigenvalue_signs, sign
from lemmata.reference.systems import Root

Kind = Literal["minimum", "maximum", "saddle", "both", "inconclusive"]


def kind_of(p: Problem, roots: Sequence[Root]) -> Kind:
    """Classify one point, given each choice of multipliers that makes it stationary.

    >>> from lemmata.reference.lagrange.symbolic_problems import problem
    >>> x = sp.Symbol("x", real=True)
    >>> kind_of(problem(-(x**2), []), [{x: sp.S.Zero}])
    'maximum'
    """
    lowest = {_is_minimum(p, root, direction=1) for root in roots}
    highest = {_is_minimum(p, root, direction=-1) for root in roots}
    if True in lowest:
        return "both" if True in highest else "minimum"
    if True in highest:
        return "maximum"
    return "saddle" if lowest == highest == {False} else "inconclusive"


def _is_minimum(p: Problem, root: Root, direction: int) -> bool | None:
    """Is the point a local minimum of `direction` × f? None if the test cannot tell."""
    active = [i for i, g in enumerate(p.g) if i not in p.inequalities or sign(g.subs(root)) == 0]
    pushes = {i: sign(direction * root[p.multipliers[i]]) for i in active if i in p.inequalities}
    binding = [i for i in active if pushes.get(i) != 0]
    hessian = direction * sp.hessian(p.lagrangian, p.variables)
    flat = not p.normals(active).has(*p.variables)

    def tangents(constraints: Sequence[int]) -> sp.Matrix:
        basis = p.normals(constraints).subs(root).nullspace(iszerofunc=lambda e: sign(e) == 0)
        return sp.Matrix.hstack(sp.zeros(len(p.variables), 0), *basis)

    def bends(constraints: Sequence[int]) -> set[int | None]:
        Z = tangents(constraints)
        return eigenvalue_signs(Z.T * hessian.subs(root) * Z)

    # A quadratic on flat constraints has no higher terms that could spoil a level direction.
    quadratic = flat and not hessian.has(*p.variables)
    if set(pushes.values()) <= {0, 1} and bends(binding) <= ({0, 1} if quadratic else {1}):
        return True
    # Only at a regular point can every tangent be followed without leaving the constraints.
    regular = flat or tangents(active).cols == len(p.variables) - len(active)
    # A direction or its opposite always obeys one idle inequality, but perhaps not two.
    followed = binding if len(active) - len(binding) <= 1 else active
    if regular and (-1 in pushes.values() or None not in pushes.values() and -1 in bends(followed)):
        return False
    return None
