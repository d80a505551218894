"""Finds the strings, comments, brackets and line ends of Python source that may not compile.

The standard `tokenize` stops at the first error, and students' code is read past its errors.
"""

import re

TOKEN = re.compile(
    r"""\#[^\n]* | \\\n | [][(){}\n]
    | '{3}(?:\\.|[^\\])*?'{3} | "{3}(?:\\.|[^\\])*?"{3}
    | '(?:\\.|[^\\'\n])*+'? | "(?:\\.|[^\\"\n])*+"?""",
    re.VERBOSE | re.DOTALL,
)
