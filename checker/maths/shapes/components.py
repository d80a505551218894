"""Works out which of a vector's named components each typed item gives."""

from collections.abc import Sequence

from lemmata.checker.maths.core import Kind, Node
from lemmata.checker.maths.notation import key

_SYMBOLS = {"weights": "w", "bias": "b", "threshold": "θ"}


def without_multipliers(items: Sequence[Node], components: Sequence[str]) -> Sequence[Node]:
    """Drop the Lagrange multiplier from `(1, 2), λ = 0`, unless λ is asked for."""
    if not components or any(key(name).startswith("λ") for name in components):
        return items
    kept = [item for item in items if _stem(_label(item)) != "λ"]
    is_point = any(_label(item) in map(key, components) or item.find(Kind.LIST) for item in kept)
    return kept if is_point else items


def gathered_order(
    items: Sequence[Node], lengths: Sequence[int], components: Sequence[str]
) -> list[int] | None:
    """Where each component stands among the entries of `items`, if that is beyond doubt."""
    wanted = [key(name) for name in components]
    if sum(lengths) != len(wanted):
        return None
    families: dict[str, list[str]] = {}
    for name in wanted:
        families.setdefault("x" if name in ("y", "z") else _stem(name), []).append(name)
    given_by_item: list[list[str]] = []
    for item, length in zip(items, lengths):
        label = _label(item) if _label(item) in wanted else _SYMBOLS.get(_label(item), _label(item))
        if length == 1:
            given_by_item.append([label] if label else [])
            continue
        stems = [stem for stem in families if label in ("", stem)]
        fitting = [families[stem] for stem in stems if len(families[stem]) == length]
        if len(fitting) != 1:
            return None
        given_by_item += fitting
    free = [name for name in wanted if not any(name in names for names in given_by_item)]
    given = [name for names in given_by_item for name in names or free]
    return [given.index(name) for name in wanted] if sorted(given) == sorted(wanted) else None


def _label(item: Node) -> str:
    if item.kind != Kind.LABELLED:
        return ""
    # A label that gives no single name, such as `(y, x) =`, must match no component.
    return key(item.text) if item.text and "," not in item.text else "?"


def _stem(name: str) -> str:
    return name.rstrip("0123456789")
