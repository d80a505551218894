"""Prints a tree as LaTeX, in the student's own form. No typed text passes through unchecked."""

import re

from lemmata.checker.maths.core import Kind, Node
from lemmata.checker.maths.notation.names import key
from lemmata.checker.maths.notation.vocabulary import GREEK, GREEK_NAMES, SIGNS

# The first LaTeX command that the vocabulary has for each sign, such as \le for ≤.
_COMMANDS = {sign: word for word, (_, sign) in reversed(SIGNS.items()) if word.startswith("\\")}
_CONSTANTS = {"π": r"\pi", "true": r"\text{otherwise}"}
_FENCES = {
    "[": ("[", "]"),
    "set": (r"\{", r"\}"),
    "{": (r"\{", r"\}"),
    "⟨": (r"\langle", r"\rangle"),
}
_BUILT_IN = {"sin", "cos", "tan", "sec", "csc", "cot", "sinh", "cosh", "tanh", "exp", "max", "min"}
_FUNCTIONS = {
    **{name: "\\" + name for name in _BUILT_IN},
    **{f"a{name}": rf"\arc{name}" for name in ("sin", "cos", "tan")},
    "log": r"\ln",
    "log2": r"\log_{2}",
    "log10": r"\log_{10}",
    "sigmoid": r"\sigma",
    "gamma": r"\Gamma",
    "relu": r"\operatorname{ReLU}",
}
_TEMPLATES = {
    "abs": r"\left|#0\right|",
    "floor": r"\left\lfloor #0\right\rfloor",
    "ceiling": r"\left\lceil #0\right\rceil",
    "binomial": r"\binom{#0}{#1}",
    "root": r"\sqrt[#1]{#0}",
    "eye": "I_{#0}",
    "cbrt": r"\sqrt[3]{#0}",
    "log": r"\log_{#1}\left(#0\right)",
}
_SELF_CONTAINED = (Kind.NAME, Kind.CONSTANT, Kind.NUMBER, Kind.GROUP, Kind.LIST, Kind.CALL)
_SUFFIXES = {"factorial": "!", "percent": r"\%", "degrees": r"^{\circ}", "square": "^{2}"}


def latex(node: Node) -> str:
    """Print a tree as LaTeX."""
    parts = node.children
    match node.kind:
        case Kind.NUMBER:
            digits, _, exponent = (node.text or str(node.value)).lower().partition("e")
            digits = "0" + digits if digits.startswith(".") else digits.removesuffix(".")
            digits = digits.replace("…", r"\ldots")
            return digits + (rf" \times 10^{{{int(exponent)}}}" if exponent else "")
        case Kind.NAME:
            return latex_name(node.text)
        case Kind.CONSTANT:
            return _CONSTANTS.get(node.text, node.text)
        case Kind.SUM:
            terms = [latex(term) for term in parts]
            signed = [t if t.startswith(("-", r"\pm", r"\mp")) else f"+ {t}" for t in terms]
            signed = [f"- {t[1:]}" if t.startswith("-") else t for t in signed]
            return " ".join([terms[0], *signed[1:]] if len(terms) > 1 else signed)
        case Kind.NEGATIVE:
            return "-" + _operand(parts[0])
        case Kind.SIGNS:
            return f"{_COMMANDS[node.text]} {_operand(parts[0])}"
        case Kind.PRODUCT:
            return _product(node)
        case Kind.QUOTIENT:
            return rf"\frac{{{_bare(parts[0])}}}{{{_bare(parts[1])}}}"
        case Kind.POWER:
            return f"{_tight(parts[0])}^{{{_bare(parts[1])}}}"
        case Kind.DERIVATIVE:
            variable = latex_name(node.text)
            return rf"\frac{{\partial}}{{\partial {variable}}} {_fenced(_bare(parts[0]))}"
        case Kind.TRANSPOSED:
            return rf"{_tight(parts[0])}^{{\top}}"
        case Kind.GROUP:
            is_matrix = parts[0].kind == Kind.LIST and parts[0].text.startswith("matrix")
            is_hidden = is_matrix or node.text in ("{", "lines", "cases")
            return latex(parts[0]) if is_hidden else _fenced(latex(parts[0]), node.text)
        case Kind.CALL:
            return _call(node)
        case Kind.RELATION:
            signs = [f" {sign if sign.isascii() else _COMMANDS[sign]} " for sign in node.text]
            return "".join(sign + latex(side) for sign, side in zip(["", *signs], parts))
        case Kind.LABELLED:
            return f"{_label(node.text)} = {latex(parts[0])}" if node.text else latex(parts[0])
        case Kind.CASES:
            return _table("cases", [parts[at : at + 2] for at in range(0, len(parts), 2)])
    return _list(node)


def latex_name(name: str) -> str:
    r"""Print a variable's name as LaTeX.

    >>> latex_name("lamda1"), latex_name("y_hat")
    ('\\lambda_{1}', '\\hat{y}')
    """
    head, *rest = re.findall(r"[^\W\d_]+|\d+", name) or ["?"]
    if not rest and len(head) == 4 and head[1:] in ("hat", "bar"):
        head, rest = head[0], [head[1:]]
    letter = GREEK.get(head, head)
    if letter in GREEK_NAMES:
        text = "\\" + GREEK_NAMES[letter]
    else:
        text = head if len(head) == 1 else rf"\mathrm{{{head}}}"
    if rest[:1] in (["hat"], ["bar"], ["tilde"]):
        text = rf"\{rest.pop(0)}{{{text}}}"
    return f"{text}_{{{key('_'.join(rest))}}}" if rest else text


def _label(text: str) -> str:
    if "∂" in text:
        return r"\frac{{\partial {}}}{{\partial {}}}".format(*map(latex_name, text.split("∂")))
    names = ", ".join(map(latex_name, text.split(",")))
    return _fenced(names) if "," in text else names


def _fenced(text: str, bracket: str = "(") -> str:
    left, right = _FENCES.get(bracket, ("(", ")"))
    return rf"\left{left} {text} \right{right}"


def _bare(node: Node) -> str:
    return latex(node.ungrouped())


def _shown(node: Node) -> Node:
    """The node inside any braces. Braces print as nothing, so it may need brackets itself."""
    return _shown(node.children[0]) if (node.kind, node.text) == (Kind.GROUP, "{") else node


def _operand(node: Node) -> str:
    is_loose = _shown(node).kind in (Kind.SUM, Kind.NEGATIVE, Kind.SIGNS, Kind.RELATION)
    return _fenced(latex(node)) if is_loose else latex(node)


def _tight(node: Node) -> str:
    shown, text = _shown(node), latex(node)
    is_scientific = shown.kind == Kind.NUMBER and "^" in text
    needs_brackets = shown.kind not in _SELF_CONTAINED or shown.text in _SUFFIXES or is_scientific
    return _fenced(text) if needs_brackets else text


def _product(node: Node) -> str:
    first, *rest = node.children
    text = latex(first) if first.kind == Kind.NEGATIVE else _operand(first)
    for factor in map(_operand, rest):
        needs_dot = node.text or re.match(r"[\d.]|\\frac\{\d+\}\{\d+\}", factor)
        text += (r" \cdot " if needs_dot else " ") + factor
    return text


def _call(node: Node) -> str:
    name = node.text
    if name in _SUFFIXES:
        return _tight(node.children[0]) + _SUFFIXES[name]
    arguments = [_bare(argument) for argument in node.children]
    if name == "root" and arguments[1] == "2":
        return rf"\sqrt{{{arguments[0]}}}"
    if name in _TEMPLATES and (name != "log" or len(arguments) == 2):
        return re.sub(r"#(\d)", lambda slot: arguments[int(slot[1])], _TEMPLATES[name])
    return _FUNCTIONS.get(name, rf"\operatorname{{{name}}}") + _fenced(", ".join(arguments))


def _table(environment: str, rows: list[tuple[Node, ...]]) -> str:
    body = r" \\ ".join(" & ".join(map(latex, row)) for row in rows)
    return rf"\begin{{{environment}}} {body} \end{{{environment}}}"


def _cells(row: Node) -> tuple[Node, ...]:
    has_cells = row.kind == Kind.LIST or (row.kind, row.text) == (Kind.GROUP, "[")
    return row.children if has_cells else (row,)


def _list(node: Node) -> str:
    bracket, separator = re.split(r"(,|;|or)", node.text)[:2]
    items = node.children
    rows = [_cells(item) for item in items]
    is_nested = bracket == "[" and all(item.text in ("[", "[,") for item in items)
    if is_nested or (separator == ";" and bracket in ("[", "(", "matrix")):
        return _table("bmatrix", rows)
    if bracket == "matrix":
        return _table("bmatrix", [items])
    text = {",": r",\ ", ";": r";\quad ", "or": r" \text{ or } "}[separator].join(map(latex, items))
    return text if bracket in ("", "lines", "cases") else _fenced(text, bracket)
