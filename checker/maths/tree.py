"""The tree that holds an answer, typed or expected.

Scalars are made of the kinds `number`, `name`, `constant`, `sum`, `negative`, `product`,
`quotient`, `power`, `call`, `group`, `relation` and `cases`. Parsing also yields `signs` (±),
`list`, `transposed`, `labelled`, `derivative` and `either` (two readings and a `doubt`), which are
resolved before arithmetic.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from lemmata.checker.maths.limits import MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY_PARTS, Unreadable

ZERO = Fraction(0)


@dataclass(slots=True)
class Token:
    type: str
    text: str
    position: int
    spaced: bool = False
    """Whether white space precedes it."""


class Node:
    """Never changed once built. One that is too large or too deep cannot be built."""

    __slots__ = ("children", "depth", "first", "kind", "size", "text", "value")

    def __init__(
        self,
        kind: str,
        children: Iterable["Node"] = (),
        text: str = "",
        first: Token | None = None,
        value: Fraction = ZERO,
    ) -> None:
        self.kind = kind
        self.children: tuple[Node, ...] = tuple(children)
        self.text = text
        self.value = value
        self.first: Token | None = first or (self.children[0].first if self.children else None)
        size, depth = 1, 0
        for child in self.children:
            size += child.size
            depth = max(depth, child.depth)
        self.size: int = size
        self.depth: int = depth + 1
        if depth >= MAX_DEPTH:
            raise Unreadable(TOO_DEEP, self.position)
        if size > MAX_NODES:
            raise Unreadable(TOO_MANY_PARTS, self.position)

    @property
    def position(self) -> int | None:
        return self.first.position if self.first else None

    def walk(self) -> Iterator["Node"]:
        """Every node, parents first and left to right."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack.extend(node.children[::-1])

    def over(self, children: Iterable["Node"]) -> "Node":
        return Node(self.kind, children, self.text, self.first, self.value)

    def rewritten(self, rule: Callable[["Node"], "Node"]) -> "Node":
        """Apply `rule` to every node, leaves first."""
        return rule(
            self.over([c.rewritten(rule) for c in self.children]) if self.children else self
        )

    def substituted(self, values: Mapping[str, "Node"]) -> "Node":
        if not values:
            return self
        return self.rewritten(lambda n: values.get(n.text, n) if n.kind == "name" else n)

    def ungrouped(self) -> "Node":
        return self.children[0].ungrouped() if self.kind == "group" else self

    def names(self) -> set[str]:
        return {node.text for node in self.walk() if node.kind == "name"}

    def __neg__(self) -> "Node":
        return Node("negative", [self])

    def __add__(self, other: "Node") -> "Node":
        return Node("sum", [self, other])

    def __sub__(self, other: "Node") -> "Node":
        return self + -other

    def __mul__(self, other: "Node") -> "Node":
        return Node("product", [self, other], "*")

    def __truediv__(self, other: "Node") -> "Node":
        return Node("quotient", [self, other])

    def __pow__(self, other: "Node") -> "Node":
        return Node("power", [self, other])


def number(value: Fraction | int) -> Node:
    return Node("number", value=Fraction(value))


def call(function: str, *arguments: Node) -> Node:
    return Node("call", arguments, function)


def norm(entries: Iterable[Node]) -> Node:
    return call("root", Node("sum", [entry ** number(2) for entry in entries]), number(2))
