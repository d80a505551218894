"""An answer may show its working, as `0.054/0.144 = 3/8 ≈ 0.38` does. All of it must be true."""

from lemmata.checker.maths.judgement.rounding import Figure
from lemmata.checker.maths.judgement.scalars import Judge
from lemmata.checker.maths.shapes import WrongShape, table, with_signs_chosen
from lemmata.checker.maths.tree import Node


class BrokenChain(WrongShape):
    pass


def without_working(node: Node, judge: Judge, *, keep: int = 0) -> Node:
    """Each chain of equals replaced by its member number `keep`: the first, or −1 for the last."""
    if node.kind in ("list", "labelled", "group"):
        parts = [without_working(child, judge, keep=keep) for child in node.children]
        return node if all(a is b for a, b in zip(parts, node.children)) else node.over(parts)
    if node.kind != "relation" or not set(node.text) <= {"=", "≈"}:
        return node
    first, *later = (
        [table(choice).entries for choice in with_signs_chosen(member, together=True)]
        for member in node.children
    )
    for member, choices in zip(node.children[1:], later):
        for entries in choices:
            if not any(_follows(entries, start, judge) for start in first):
                raise BrokenChain("This is not equal to what stands before it.", member.position)
    return node.children[keep]


def _follows(entries: list[Node], start: list[Node], judge: Judge) -> bool:
    def follows(entry: Node, before: Node) -> bool:
        figure, exact = Figure.of(entry), judge.constant(before)
        if figure and exact is not None and figure.places > 0 and figure.approximates(exact):
            return True
        return judge.equal(entry, before).agrees

    return len(entries) == len(start) and all(map(follows, entries, start))
