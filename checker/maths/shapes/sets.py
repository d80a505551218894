"""Reads a tree as a set of solutions, listed or written with ±."""

from collections.abc import Sequence
from itertools import product

from lemmata.checker.maths.core import Kind, Node
from lemmata.checker.maths.core.limits import MAX_ITEMS, MAX_PLUS_MINUS, Unreadable
from lemmata.checker.maths.notation import key
from lemmata.checker.maths.shapes.components import without_multipliers
from lemmata.checker.maths.shapes.matrices import is_set, table, unwrapped


def with_signs_chosen(node: Node, *, together: bool) -> list[Node]:
    """Spell out every choice of the ± signs. They are tied if `together`, or if one is a ∓."""
    signs = node.find(Kind.SIGNS)
    if not signs:
        return [node]
    together = together or any(n.text == "∓" for n in signs)
    if len(signs) > MAX_PLUS_MINUS and not together:
        message = f"A solution may have at most {MAX_PLUS_MINUS} ± signs."
        raise Unreadable(message, signs[-1].position)

    def chosen(uppers: Sequence[bool]) -> Node:
        upper = iter(uppers)

        def choose(n: Node) -> Node:
            if n.kind != Kind.SIGNS:
                return n
            return n.children[0] if next(upper) == (n.text == "±") else -n.children[0]

        return node.rewritten(choose)

    both = (True, False)
    choices = [[up] * len(signs) for up in both] if together else product(both, repeat=len(signs))
    return [chosen(choice) for choice in choices]


def solutions(
    node: Node, length: int, components: Sequence[str] = (), *, together: bool = False
) -> list[list[Node]]:
    """The members of a set, each meant to have `length` entries."""
    found: list[list[Node]] = []

    def collect(item: Node, outermost: bool) -> None:
        inner = unwrapped(item)
        if inner.kind == Kind.LIST:
            inner = inner.over(without_multipliers(inner.children, components))
        if inner.kind == Kind.LIST and _holds_solutions(inner, length, outermost):
            # A label such as `(y, x) =` holds for every solution after it.
            label = next((n for n in (item, *inner.children[:1]) if n.kind == Kind.LABELLED), None)
            for part in _grouped_by_name(inner, components):
                if label and "," in label.text and part.kind != Kind.LABELLED:
                    part = label.over([part])
                collect(part, outermost and inner.text in (";", "or"))
        else:
            choices = with_signs_chosen(item, together=together)
            found.extend(table(choice, components).entries for choice in choices)
        if len(found) > MAX_ITEMS:
            raise Unreadable(f"A set may have at most {MAX_ITEMS} members.", item.position)

    collect(node, True)
    return found


def _holds_solutions(node: Node, length: int, outermost: bool) -> bool:
    """Whether a list is of several solutions, rather than of the entries of one."""
    if is_set(node):
        return True
    if length == 1:
        return outermost or node.text == ","
    has_tuples = any(child.find(Kind.LIST) for child in node.children)
    is_long = len(node.children) > length and node.children[0].kind == Kind.LABELLED
    return has_tuples or is_long or node.text.endswith("or")


def _grouped_by_name(node: Node, components: Sequence[str]) -> Sequence[Node]:
    """Group labelled values into solutions: `x = 1, y = 2, x = 3, y = 4` holds two."""
    items, length = node.children, len(components)
    names = {key(name) for name in components}
    are_named = all(item.kind == Kind.LABELLED and key(item.text) in names for item in items)
    if len(items) > length > 1 and are_named:
        starts = range(0, len(items), length)
        return [Node(Kind.LIST, items[at : at + length], ",") for at in starts]
    return items
