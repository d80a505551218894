"""LaTeX to MathML Core, the part of MathML that every browser draws.

latex2mathml writes full MathML and does not escape text, so we take its tree, restate what Core
lacks, and write out only the elements and attributes that we know.
"""

import re
import unicodedata
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from lemmata.reports.text import visible

TOKENS = {"mi", "mn", "mo", "mtext"}
SCRIPTED = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
ROWS = {"math", "mrow", "mtd", "mstyle", "msqrt", "mpadded", "mphantom", "menclose"}
ELEMENTS = TOKENS | SCRIPTED | ROWS | {"mfrac", "mroot", "mspace", "mtable", "mtr"}
ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "linethickness", "width"),
    *("form", "stretchy", "minsize", "maxsize", "lspace", "rspace", "movablelimits"),
    *("accent", "accentunder", "columnalign"),
}
TIGHT = {"lspace": "0", "rspace": "0"}
OPENING, CLOSING, BARS = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉"), set("|‖")
# Spacing accents, which sit at the height of a letter's own.
ACCENTS = {"^": "ˆ", "~": "˜", "―": "‾"}

# Environments that latex2mathml knows by another name.
_RESPELT = [
    (re.compile(r"\\(begin|end)\{(?:aligned|align|split)\}"), r"\\\1{align*}"),
    (re.compile(r"\\(begin|end)\{gathered\}"), r"\\\1{matrix}"),
    # It drops the upright style of a single letter.
    (re.compile(r"\\mathrm\s*\{(\w)\}"), r"\\mathrm{\1{}}"),
]


def mathml(latex: str, display: bool) -> str:
    for pattern, spelling in _RESPELT:
        latex = pattern.sub(spelling, latex)
    root = convert_to_element(latex, display="block" if display else "inline")
    for element in root.iter():
        _restate_token(element)
    _restate_layout(root, in_script=False)
    return _written(root)


def _styled(character: str, variant: str) -> str:
    """Core has no bold or script style: Unicode has a character for each styled letter."""
    name = re.sub(r"LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(character, ""))
    for style in (variant.replace("bold-", "bold "), variant.removesuffix("-italic")):
        try:
            return unicodedata.lookup(f"MATHEMATICAL {style} {name}")
        except KeyError:
            continue
    return character


def _restate_token(element: Element) -> None:
    text = unescape(element.text or "")
    variant = element.get("mathvariant", "normal")
    if variant != "normal":
        text = "".join(_styled(character, variant) for character in text)
        element.set("mathvariant", "normal")
    if element.tag == "mo" and text[:1].isalpha():  # \operatorname, \max
        element.tag, element.attrib = "mi", {"mathvariant": "normal"}
    elif element.tag == "mi" and text in OPENING | CLOSING:
        element.tag = "mo"
    if element.tag == "mo":
        if text in BARS | {"∇", "∂", "/", "⊤", "."}:
            element.attrib |= TIGHT
        if text in BARS | OPENING | CLOSING and "minsize" not in element.attrib:
            element.attrib.setdefault("stretchy", "false")
    element.text = text


def _restate_layout(element: Element, in_script: bool) -> None:
    if element.tag in ROWS:
        _fence_tables(element)
        _space(element)
    elif element.tag == "mover" and len(element) == 2 and element[1].tag == "mo":
        element.set("accent", "true")
        element[1].text = ACCENTS.get(element[1].text or "", element[1].text)
    elif element.tag == "mo" and in_script:
        element.attrib |= TIGHT
    for index, child in enumerate(element):
        _restate_layout(child, in_script or (element.tag in SCRIPTED and index > 0))


def _fence_tables(row: Element) -> None:
    """Brackets grow with a matrix only if the three have a row to themselves."""
    for index in range(len(row) - 2, 0, -1):
        three = row[index - 1 : index + 2]
        if [child.tag for child in three] != ["mo", "mtable", "mo"]:
            continue
        if three[0].text in OPENING | BARS and three[2].text in CLOSING | BARS:
            three[0].set("stretchy", "true")
            three[2].set("stretchy", "true")
            if len(row) > 3:
                fenced = Element("mrow")
                fenced.extend(three)
                row[index - 1 : index + 2] = [fenced]


def _is_function(element: Element) -> bool:
    base = element[0] if element.tag in SCRIPTED and len(element) else element
    name = base.text or ""
    return base.tag == "mi" and len(name) > 1 and name[0].isalpha()


def _first_token(element: Element) -> Element:
    return _first_token(element[0]) if element.tag == "mrow" and len(element) else element


def _space(row: Element) -> None:
    """TeX's spacing: none after a sign, and a little either side of a function's name."""
    spaced: list[Element] = []
    previous = None
    for child in row:
        if previous is not None:
            after_operator = previous.tag == "mo" and previous.text not in CLOSING | BARS | {"!"}
            if child.tag == "mo" and child.text in ("−", "+", "±") and after_operator:
                child.set("form", "prefix")
            if (_is_function(previous) and _first_token(child).tag != "mo") or (
                _is_function(child) and not after_operator
            ):
                spaced.append(Element("mspace", width="0.167em"))
        spaced.append(child)
        if child.tag != "mspace" and (child.tag != "mtext" or (child.text or "").strip()):
            previous = child
    row[:] = spaced


def _written(element: Element) -> str:
    tag = element.tag if element.tag in ELEMENTS else "mrow"
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in element.items() if name in ATTRIBUTES
    )
    inside = escape(visible(element.text or "")) + "".join(map(_written, element))
    return f"<{tag}{attributes}>{inside}</{tag}>"
