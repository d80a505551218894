"""Equations and inequalities, alone or in systems."""

from collections.abc import Sequence

from lemmata.checker.maths.limits import MAX_ITEMS, Unreadable
from lemmata.checker.maths.shapes.matrices import WrongShape, table, unwrapped
from lemmata.checker.maths.shapes.sets import with_signs_chosen
from lemmata.checker.maths.tree import Node, number


def conditions(node: Node) -> list[Node]:
    """The relations of a system, each perhaps a chain such as `0 < x < 1`."""
    node = unwrapped(node)
    if node.kind == "list" and not node.text.endswith("or"):
        found = [relation for child in node.children for relation in conditions(child)]
    elif node.kind == "list":
        found = [_any_of(node.children)]
    elif node.kind == "relation" and any(part.kind == "signs" for part in node.walk()):
        found = [_any_of(with_signs_chosen(node, together=False))]
    elif node.kind == "relation":
        sides = [table(side).entries for side in node.children]
        length = max(map(len, sides))
        sides = [s * length if len(s) == 1 and s[0].text == "0" else s for s in sides]
        if any(len(side) != length for side in sides):
            raise Unreadable("The two sides differ in size.", node.position)
        found = [node.over(entries) for entries in zip(*sides)]
    else:
        raise WrongShape(
            "An equation or inequality is wanted here, with both sides.", node.position
        )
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
        return Node("relation", [Node("product", gaps), number(0)], "=")
    return Node("relation", [Node("sum", relations), number(0)], ">")
