"""Reads a tree as equations and inequalities, alone or in a system."""

from collections.abc import Sequence
from dataclasses import dataclass

from lemmata.checker.maths.core import Kind, Node, number
from lemmata.checker.maths.core.limits import MAX_ITEMS, Unreadable
from lemmata.checker.maths.shapes.matrices import WrongShape, table, unwrapped
from lemmata.checker.maths.shapes.sets import with_signs_chosen


@dataclass(frozen=True)
class Condition:
    """An equation or inequality, held as left − right: `x < 1` has the gap x − 1 and sign "<"."""

    gap: Node
    sign: str

    @staticmethod
    def between(left: Node, sign: str, right: Node) -> "Condition":
        return Condition(left - right, "=" if sign in "≈∈" else sign)


def links(chain: Node) -> list[Condition]:
    """Split a chain such as `0 < x < 1` into one condition for each sign."""
    sides = chain.children
    return [Condition.between(*link) for link in zip(sides, chain.text, sides[1:])]


def conditions(node: Node) -> list[Node]:
    """The relations of a system, each perhaps a chain such as `0 < x < 1`."""
    node = unwrapped(node)
    if node.kind == Kind.LIST and not node.text.endswith("or"):
        found = [relation for child in node.children for relation in conditions(child)]
    elif node.kind == Kind.LIST:
        found = [_any_of(node.children)]
    elif node.kind == Kind.RELATION and node.find(Kind.SIGNS):
        found = [_any_of(with_signs_chosen(node, together=False))]
    elif node.kind == Kind.RELATION:
        sides = [table(side).entries for side in node.children]
        length = max(map(len, sides))
        sides = [s * length if len(s) == 1 and s[0].text == "0" else s for s in sides]
        if any(len(side) != length for side in sides):
            raise Unreadable("The two sides differ in size.", node.position)
        found = [node.over(entries) for entries in zip(*sides)]
    else:
        message = "An equation or inequality is wanted here, with both sides."
        raise WrongShape(message, node.position)
    if sum(len(relation.text) for relation in found) > MAX_ITEMS:
        raise Unreadable(f"A system may have at most {MAX_ITEMS} conditions.", node.position)
    return found


def _any_of(options: Sequence[Node]) -> Node:
    """One relation that holds where any of `options` does."""
    relations = [relation for option in options for relation in conditions(option)]
    if len(relations) != len(options) or not relations:
        raise WrongShape("Put “or” only between single conditions.", options[0].position)
    if all(relation.text == "=" for relation in relations):
        gaps = [Node.__sub__(*relation.children) for relation in relations]
        return Node(Kind.RELATION, [Node(Kind.PRODUCT, gaps), number(0)], "=")
    return Node(Kind.RELATION, [Node(Kind.SUM, relations), number(0)], ">")
