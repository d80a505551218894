"""Takes out of a piece of code the syntax that Python has gained since 3.11.

If the rest compiles, the code may be right for the Python that its author ran. The result is only
for that test: it does not do what the original does.
"""

import re

_REWRITES = {
    # Type parameters and aliases came in 3.12, and `except A, B:` in 3.14.
    r"^([ \t]*+(?:async +)?(?:def|class) +\w++) *\[(?:[^][]|\[[^][]*+\])*+\]": r"\1",
    r"^([ \t]*+)type +(\w++) *(?:\[[^=\n]*\])? *=": r"\1\2 =",
    r"^([ \t]*+except\*?) +([\w.]++(?: *, *[\w.]++)++) *:": r"\1 (\2):",
    # Lazy imports and unpacking in comprehensions came in 3.15.
    r"^([ \t]*+)lazy +(?=import|from)": r"\1",
    r"([\[(] *)\*(?=.*\bfor\b)": r"\1",
}
_STRING_OR_COMMENT = re.compile(r"""#.*|(?<!\w)([a-zA-Z]{0,2})('{3}|"{3}|['"])""")
_IN_FORMATTED = re.compile(r"""\\[^{}]|[{}\n]|'{3}|"{3}|['"]""", re.S)


def without_new_syntax(text: str) -> str:
    """Remove or rewrite the syntax that Python 3.11 does not accept.

    >>> without_new_syntax('def first[T](xs): return f"{xs["a"]}"')
    'def first(xs): return ""'
    """
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text, flags=re.M)
    pieces, start = [], 0
    while opening := _STRING_OR_COMMENT.search(text, start):
        prefix, quote = (opening[1] or "").lower(), opening[2]
        formatted = "f" in prefix or "t" in prefix
        end = _string_end(text, opening.end(), quote, formatted) if quote else opening.end()
        if end is None:
            break
        pieces.append(text[start : opening.start()] + '""' if formatted else text[start:end])
        start = end
    return "".join(pieces) + text[start:]


def _string_end(text: str, start: int, quote: str, formatted: bool) -> int | None:
    """Find where a string ends. Since 3.12, an f-string's braces may hold its own quotes."""
    depth = 0
    for token in _IN_FORMATTED.finditer(text, start):
        if formatted and token[0] in "{}":
            depth = max(0, depth + (1 if token[0] == "{" else -1))
        elif not depth and token[0].startswith(quote):
            return token.start() + len(quote)
        elif not depth and token[0] == "\n" and len(quote) == 1:
            break
    return None
