"""Builds the tree: a method for each rule of the grammar."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from lark import Transformer, v_args

from lemmata.checker.maths.core import Kind, Node, Token, TokenKind, call, number
from lemmata.checker.maths.core.limits import MAX_DIGITS, Unreadable
from lemmata.checker.maths.notation.spelling import recurring
from lemmata.checker.maths.notation.vocabulary import ARITY, INVERSES
from lemmata.reports.markup.text import counted

_ENCLOSING = {"|": "abs", "⌊": "floor", "⌈": "ceiling"}
_SUFFIXES = {"!": "factorial", "%": "percent", "°": "degrees", "₊": "relu"}
_RECURRING = re.compile(r"([0-9]{1,9})\.([0-9]{0,9}?)([0-9]{1,9}?)\3{1,30}…")
_TRUE = Node(Kind.CONSTANT, text="true")

Head = tuple[Token, Node | None, Node | None]
"""A function with its base and its power, as in `log_2^3`."""


def _side_by_side(*factors: Node) -> Node:
    return factors[0] if len(factors) == 1 else Node(Kind.PRODUCT, factors)


def _factors(node: Node) -> tuple[Node, ...]:
    return node.children if (node.kind, node.text) == (Kind.PRODUCT, "") else (node,)


def _either(usual: Node, other: Node, advice: str, where: Node) -> Node:
    doubt = Node(Kind.DOUBT, text=f"This can be read in two ways. {advice}", first=where.first)
    return Node(Kind.EITHER, [usual, other, doubt])


def _filled(operand: Node) -> Node:
    if operand.kind == Kind.LIST and not operand.children:
        raise Unreadable("These brackets are empty.", operand.position)
    return operand


def _touches(node: Node) -> bool:
    return node.first is not None and not node.first.spaced


def _base(node: Node) -> Node:
    return node.children[0] if node.kind == Kind.POWER else node


def _is_letter(node: Node) -> bool:
    return _base(node).kind in (Kind.NAME, Kind.CONSTANT) and _base(node).text not in ("e", "i")


def _is_whole(node: Node) -> bool:
    return node.kind == Kind.NUMBER and node.text.isdigit()


def _continued(last: Node, new: Node) -> Node | None:
    """Two readings of `last` beside `new`, where `new` may be meant as a part of `last`."""
    loose = _side_by_side(last, new)
    if _is_whole(last) and new.text == "percent" and new.children[0].text == "vulgar":
        return new.over([last + new.children[0]])
    if _is_whole(last) and new.kind == Kind.QUOTIENT and all(map(_is_whole, new.children)):
        mixed = (last + new).grouped()
        if new.text == "vulgar":
            return mixed
        if new.children[0].value < new.children[1].value:
            return _either(loose, mixed, "Put + or × before the fraction.", new)
    if not (_touches(new) and _is_letter(new)):
        return None
    is_exponential = last.kind == Kind.POWER and last.children[0].text == "e"
    if is_exponential or (last.kind, last.text) == (Kind.CALL, "root"):
        at = 1 if is_exponential else 0
        part = last.children[at]
        unsigned = part.children[0] if part.kind == Kind.NEGATIVE else part
        is_bare = part.first and part.first.kind != TokenKind.OPEN
        if is_bare and unsigned.kind in (Kind.NUMBER, Kind.NAME):
            children = list(last.children)
            children[at] = _side_by_side(part, new)
            example = "e^(2x) or e^2*x" if is_exponential else "√(2x) or √(2)*x"
            return _either(loose, last.over(children), f"Use brackets, as in {example}.", new)
    return None


@v_args(inline=True)
class Builder(Transformer[Any, Node]):
    """Lark calls the method that is named after each rule, with the parts that it matched.

    Where a rule repeats, `parts` holds nodes and the tokens between them in turn.
    """

    def rows(self, *parts: Any) -> Node:
        return Node(Kind.LIST, parts[::2], parts[1].text.replace("\n", ";"))

    def row(self, *parts: Any) -> Node:
        return Node(Kind.LIST, parts[::2], ",")

    def labelled(self, label: Token, item: Node) -> Node:
        return Node(Kind.LABELLED, [item], label.text, label)

    def conditional(self, value: Node, _if: Token, test: Node, _else: Token, other: Node) -> Node:
        return Node(Kind.CASES, [value, test, other, _TRUE])

    def over(self, top: Node, command: Token, bottom: Node) -> Node:
        return call("binomial", top, bottom) if command.text == "binomial" else top / bottom

    def statement(self, *parts: Any) -> Node:
        return Node(Kind.RELATION, parts[::2], "".join(token.text for token in parts[1::2]))

    def sum(self, first: Node, *parts: Any) -> Node:
        return Node(Kind.SUM, [first, *map(_term, parts[::2], parts[1::2])])

    def sign(self, sign: Token, operand: Node) -> Node:
        if _is_plus_minus(sign, operand):
            return Node(Kind.SIGNS, operand.children, "±", sign)
        return Node(Kind.SUM, [operand], first=sign) if sign.text == "+" else _term(sign, operand)

    def times(self, left: Node, sign: Token, right: Node) -> Node:
        earlier = left.children if (left.kind, left.text) == (Kind.PRODUCT, sign.text) else [left]
        return Node(Kind.PRODUCT, [*earlier, right], sign.text)

    def divided(self, top: Node, sign: Token, bottom: Node) -> Node:
        if sign.text == "//":
            return call("floor", top / bottom)
        if bottom.kind == Kind.NEGATIVE and len(_factors(bottom.children[0])) > 1:
            return -self.divided(top, sign, bottom.children[0])
        first, *rest = _factors(bottom)
        loose = _side_by_side(top / first, *rest)
        if rest and _touches(rest[0]):
            is_call = _is_letter(first) and _base(rest[0]).kind == Kind.GROUP
            is_product = (_is_letter(first) or first.kind == Kind.NUMBER) and _is_letter(rest[0])
            if is_call or is_product:
                return _either(loose, top / bottom, "Use brackets: a/(bc) or (a/b)c.", rest[0])
        return loose

    def beside(self, factors: Node, new: Node) -> Node:
        *earlier, last = _factors(factors)
        if _base(new).kind == last.kind == Kind.NUMBER:
            raise Unreadable("Two numbers stand side by side. What joins them?", new.position)
        joined = _continued(last, new)
        return _side_by_side(*earlier, *([joined] if joined else [last, new]))

    def power(self, base: Node, _sign: Token, exponent: Node) -> Node:
        return _filled(base) ** _filled(exponent)

    def suffixed(self, operand: Node, suffix: Token) -> Node:
        if suffix.text in "T'":
            return Node(Kind.TRANSPOSED, [operand], suffix.text)
        if suffix.text == "!" and (operand.kind, operand.text) == (Kind.CALL, "factorial"):
            raise Unreadable("Write (n!)! or spell out the double factorial.", suffix.position)
        return call(_SUFFIXES[suffix.text], operand)

    def head(self, name: Token, sign: Any, base: Node | None, _: Any, power: Node | None) -> Head:
        if base and name.text != "log":
            raise Unreadable("Only log takes a subscript.", sign.position)
        return name, base, power

    def applied(self, head: Head, argument: Node) -> Node:
        function, base, power = head
        name, inside = function.text, argument.ungrouped()
        is_spread = inside.text in ("(,", "{,") and name not in ("array", "norm")
        is_spread = inside.kind == Kind.LIST and (is_spread or name in ("max", "min", "diag"))
        arguments = list(inside.children) if is_spread else [inside]
        arguments += [base] if base else []
        least, most = ARITY[name]
        if not least <= len(arguments) <= most:
            raise Unreadable(f"{name} takes {counted(least, 'argument')}.", function.position)
        is_negative = power and power.ungrouped().kind == Kind.NEGATIVE
        if power and is_negative and power.ungrouped().children[0].text == "1":
            if name not in INVERSES:
                raise Unreadable(f"Write 1/{name}(…), or name the inverse.", power.position)
            name, power = INVERSES[name], None
        result = _call(name, arguments, function)
        return result**power if power else result

    def root(self, sign: Token, operand: Node) -> Node:
        inside = operand.children[0] if operand.kind == Kind.GROUP else _filled(operand)
        # The radicand keeps its bracket as its first token: `√(2)x` is in no doubt.
        inside = Node(inside.kind, inside.children, inside.text, operand.first, inside.value)
        return Node(Kind.CALL, [inside, number(int(sign.text))], "root", sign)

    def derivative(self, operator: Token, argument: Node) -> Node:
        first, *rest = _factors(argument)
        if _base(first).kind != Kind.GROUP:
            first, rest = argument, []
        return _side_by_side(Node(Kind.DERIVATIVE, [first], operator.text, operator), *rest)

    def indexed_root(self, command: Token, index: Node, operand: Node) -> Node:
        return Node(Kind.CALL, [operand, index.ungrouped()], "root", command)

    def fraction(self, command: Token, *operands: Node) -> Node:
        kind = Kind.CALL if command.text == "binomial" else Kind.QUOTIENT
        return Node(kind, [_filled(part).ungrouped() for part in operands], command.text, command)

    def brackets(self, opener: Token, inside: Node | None, closer: Token) -> Node:
        bracket = opener.text
        if inside is None:
            if bracket in ("{", "set"):
                return Node(Kind.LIST, text="set,", first=opener)
            raise Unreadable("These brackets are empty.", closer.position)
        if bracket in _ENCLOSING:
            return Node(Kind.CALL, [inside], _ENCLOSING[bracket], opener)
        if inside.kind != Kind.LIST or inside.text not in (",", ";", "or"):
            return Node(Kind.GROUP, [inside], bracket, opener)
        rows = inside.children if inside.text == ";" else [inside]
        if bracket == "cases" and (branches := _branches(rows)):
            return Node(Kind.CASES, branches, first=opener)
        return Node(Kind.LIST, inside.children, bracket + inside.text, opener)

    def literal(self, token: Token) -> Node:
        exponent = token.text.lower().partition("e")[2]
        if len(token.text) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
            raise Unreadable(f"A number may have at most {MAX_DIGITS} digits.", token.position)
        return Node(Kind.NUMBER, (), token.text, token, _value(token.text))

    def letter(self, token: Token) -> Node:
        if token.text == "∅":
            return Node(Kind.LIST, text="set,", first=token)
        kind = Kind.CONSTANT if token.kind == TokenKind.CONSTANT else Kind.NAME
        return Node(kind, (), token.text, token)


def _is_plus_minus(sign: Token, operand: Node) -> bool:
    """Whether it is `+-` with no space between, which is how ± is typed."""
    return sign.text == "+" and operand.kind == Kind.NEGATIVE and _touches(operand)


def _term(sign: Token, operand: Node) -> Node:
    """A term of a sum, together with the sign before it."""
    if _is_plus_minus(sign, operand):
        both = Node(Kind.SIGNS, operand.children, "±", sign)
        return Node(Kind.EITHER, [operand, both, Node(Kind.DOUBT, text="±")])
    if sign.text == "+":
        return operand
    return Node(Kind.NEGATIVE if sign.text == "-" else Kind.SIGNS, [operand], sign.text, sign)


def _value(figure: str) -> Fraction:
    if match := _RECURRING.fullmatch(figure):
        whole, fixed, repeated = match.groups()
        if len(repeated) > 1 or repeated * 3 in figure:  # 0.144… need not go on in fours
            return Fraction(*recurring(whole, fixed, repeated))
    return Fraction(figure.removesuffix("…"))


def _branches(rows: Sequence[Node]) -> list[Node] | None:
    """Value, condition, value, condition…, if that is what the rows hold."""
    are_pairs = all(row.kind == Kind.LIST and len(row.children) == 2 for row in rows)
    if are_pairs and all(row.children[0].kind != Kind.RELATION for row in rows):
        return [part for row in rows for part in row.children]
    return None


def _call(name: str, arguments: list[Node], function: Token) -> Node:
    """A call, unless the function is Python's spelling of some other construction."""
    match name:
        case "array":
            if arguments[0].kind == Kind.LIST and arguments[0].text.startswith("{"):
                arguments = [Node(Kind.LIST, arguments[0].children, arguments[0].text[1:])]
            return Node(Kind.GROUP, arguments, "{", function)
        case "where":
            condition, value, otherwise = arguments
            return Node(Kind.CASES, [value, condition, otherwise, _TRUE], first=function)
        case "Piecewise" if pairs := _branches(arguments):
            return Node(Kind.CASES, pairs, first=function)
        case "Piecewise":
            raise Unreadable("Piecewise takes pairs: (value, condition).", function.position)
        case "clip" if arguments[2].text == "set,":
            return Node(Kind.CALL, arguments[:2], "max", function)
        case "clip" if arguments[1].text == "set,":
            return Node(Kind.CALL, arguments[::2], "min", function)
        case "Eq":
            return Node(Kind.RELATION, arguments, "=", function)
        case "FiniteSet":
            return Node(Kind.LIST, arguments, "set,", function)
        case "transpose":
            return Node(Kind.TRANSPOSED, arguments, first=function)
        case "pow" | "divide":
            kind = Kind.POWER if name == "pow" else Kind.QUOTIENT
            return Node(Kind.GROUP, [Node(kind, arguments)], "{", function)
    return Node(Kind.CALL, arguments, name, function)
